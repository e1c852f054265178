package toolset

import (
	"errors"
	"os"
	"slices"
	"strings"
)

// minSecretSize keeps values such as "1" or "true" from being masked all over a message.
const minSecretSize = 8

// withoutSecrets masks the credentials that a server was given, which it may
// echo in an error or on its standard error.
func (t Target) withoutSecrets(err error) error {
	var secrets []string
	for _, value := range t.Headers {
		secrets = append(secrets, strings.Fields(value)...)
	}
	for _, pair := range slices.Concat(os.Environ(), t.Env) {
		name, value, _ := strings.Cut(pair, "=")
		if slices.ContainsFunc([]string{"TOKEN", "SECRET", "KEY", "PASS", "AUTH", "CREDENTIAL"}, func(word string) bool {
			return strings.Contains(strings.ToUpper(name), word)
		}) {
			secrets = append(secrets, value)
		}
	}
	// The longest goes first, in case it holds another.
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	text := err.Error()
	for _, secret := range secrets {
		if len(secret) >= minSecretSize {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	if text == err.Error() {
		return err
	}
	return errors.New(text)
}
