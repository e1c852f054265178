package registry

import (
	"cmp"
	"encoding/hex"
	"maps"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"github.com/solhint-mcp/solhint-mcp/internal/suggest"
)

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^}]+\}`) })

// transport reports whether the transport has a URL that is sound so far.
func (v *validator) transport(key string, t model.Transport, variables []string) bool {
	switch t.Type {
	case model.TransportTypeStdio:
		if t.URL != "" {
			v.refuse(key+".url", "remove it, or change the type", "is %q, but stdio has no address", t.URL)
		}
		return false
	case model.TransportTypeStreamableHTTP, model.TransportTypeSSE:
	default:
		types := []string{model.TransportTypeStdio, model.TransportTypeStreamableHTTP, model.TransportTypeSSE}
		v.refuse(key+".type", "use one of "+strings.Join(types, ", "), "%q is not a transport%s", t.Type, suggest.Hint(t.Type, types))
		return false
	}
	if _, err := url.Parse(fill(t.URL, nil)); err != nil || !matches(`^https?://[^\s/?#]\S*$`, t.URL) {
		v.refuse(key+".url", "give the server's address, from https:// or http:// on", "%q is not an address", t.URL)
		return false
	}
	for _, token := range placeholder().FindAllString(t.URL, -1) {
		if name := token[1 : len(token)-1]; !slices.Contains(variables, name) {
			v.refuse(key+".url", "declare it: a remote under \"variables\", a package as an argument or environment variable",
				"uses %s, which is not declared%s", token, suggest.Hint(name, variables))
		}
	}
	return true
}

func (v *validator) remote(key string, t model.Transport) {
	if t.Type == model.TransportTypeStdio {
		v.refuse(key+".type", `use "streamable-http" or "sse"`, "a remote cannot use stdio")
		return
	}
	names := slices.Sorted(maps.Keys(t.Variables))
	if !v.transport(key, t, names) {
		return
	}
	authority := regexp.MustCompile(`//([^/?#]*)`).FindStringSubmatch(t.URL)[1]
	host, _, _ := strings.Cut(authority, ":")

	// Every address that the file itself can produce must be public.
	addresses := []string{fill(t.URL, nil)}
	if bare := placeholder().ReplaceAllString(host, ""); bare != host && matches(`^\w+(-+\w+)*(\.\w+(-+\w+)*)*$`, bare) {
		addresses = append(addresses, "https://"+bare)
	}
	usual := map[string]string{}
	for name, input := range t.Variables {
		if values := offeredValues(input, host == "{"+name+"}"); len(values) > 0 {
			usual[name] = values[0]
		}
	}
	for _, name := range names {
		input := t.Variables[name]
		for _, value := range offeredValues(input, false) {
			if strings.Contains(authority, "{"+name+"}") && matches(`://|[@\\]`, value) {
				v.refuse(key+".variables."+name, "give only the part that the variable stands for", "%q would change which host is meant", value)
				return
			}
		}
		for _, value := range offeredValues(input, host == "{"+name+"}") {
			values := maps.Clone(usual)
			values[name] = value
			addresses = append(addresses, fill(t.URL, values))
		}
	}
	for _, address := range addresses {
		parsed, err := url.Parse(address)
		if err != nil || parsed.Scheme != "https" || parsed.User != nil || !isPublicHost(parsed.Hostname()) {
			v.refuse(key+".url", "use https://, a host on the public internet, and no user name", "%q is not a public HTTPS address", address)
			return
		}
	}
}

// offeredValues lists the values that the file gives a variable. The default of
// a whole host is exempt: it is how a self-hosted server suggests localhost.
func offeredValues(input model.Input, wholeHost bool) []string {
	values := append([]string{input.Value}, input.Choices...)
	if !wholeHost {
		values = append(values, input.Default)
	}
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

// fill replaces each {variable} of a URL with its value, or with a harmless one that fits its place.
func fill(template string, values map[string]string) string {
	return placeholder().ReplaceAllStringFunc(template, func(token string) string {
		name, sample := token[1:len(token)-1], "sample"
		switch {
		case name == "port" || strings.Contains(template, ":"+token):
			sample = "8080"
		case name == "host" || matches(`//`+regexp.QuoteMeta(token)+`($|[:/?#])`, template):
			sample = "example.com"
		}
		return cmp.Or(values[name], sample)
	})
}

func isPublicHost(host string) bool {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	if address, err := netip.ParseAddr(host); err == nil {
		return isPublicAddress(address)
	}
	const (
		qualified = `^([^.:]+\.)+[a-z]([^.:]*[^.:-])?$`
		local     = `(^|\.)(localhost|internal|local|home\.arpa|(localtest|lvh|vcap)\.me)$`
		// These services answer with whatever address the name spells.
		spelling = `\.((nip|sslip|xip)\.io|traefik\.me)$`
	)
	if !matches(qualified, host) || matches(local, host) {
		return false
	}
	return !matches(spelling, host) || !slices.ContainsFunc(spelledAddresses(host), func(a netip.Addr) bool { return !isPublicAddress(a) })
}

// spelledAddresses finds addresses written in a name with dots, with dashes or in hex.
func spelledAddresses(host string) (addresses []netip.Addr) {
	try := func(text string) {
		if address, err := netip.ParseAddr(text); err == nil {
			addresses = append(addresses, address)
		}
	}
	words := strings.Split(strings.ReplaceAll(host, "-", "."), ".")
	for i, word := range words {
		try(strings.Join(words[i:min(i+4, len(words))], "."))
		if octets, err := hex.DecodeString(word); err == nil && len(octets) == 4 {
			addresses = append(addresses, netip.AddrFrom4([4]byte(octets)))
		}
	}
	for label := range strings.SplitSeq(strings.ReplaceAll(host, "-", ":"), ".") {
		for more := true; more; _, label, more = strings.Cut(label, ":") {
			try(label)
		}
	}
	return addresses
}

func isPublicAddress(address netip.Addr) bool {
	// The ranges that the Registry refuses beyond the private and special ones.
	const reserved = "0.0.0.0/8 34.118.224.0/20 100.64.0.0/10 192.0.0.0/24 198.18.0.0/15 240.0.0.0/4 " +
		"::/96 ::ffff:0:0:0/96 64:ff9b::/96 64:ff9b:1::/48 100::/64 2001::/32 2002::/16 fec0::/10"
	address = address.Unmap()
	for prefix := range strings.FieldsSeq(reserved) {
		if netip.MustParsePrefix(prefix).Contains(address) {
			return false
		}
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() && address.Zone() == ""
}
