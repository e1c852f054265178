package registry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

const savedLoginVersion = 1

// savedLogin keeps how to log in again beside the token, because the token
// expires sooner than a release ends.
type savedLogin struct {
	Version int   `json:"version"`
	Login   Login `json:"login"`
	Token   Token `json:"token"`
}

// loginFile is particular to one Registry, so that no token reaches another.
func (c *Client) loginFile() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "solhint-mcp", "logins", url.QueryEscape(c.base)+".json"), err
}

// SaveLogin keeps a token and the way to renew it, without login.Secret, in a
// file that only the user can read.
func (c *Client) SaveLogin(login Login, token Token) error {
	path, err := c.loginFile()
	if err != nil {
		return err
	}
	if login.KeyFile != "" {
		if login.KeyFile, err = filepath.Abs(login.KeyFile); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return workspace.Save(path, encode(savedLogin{savedLoginVersion, login, token}), 0o600)
}

// Logout forgets the saved login, and reports whether there was one.
func (c *Client) Logout() (bool, error) {
	path, err := c.loginFile()
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// Authorize returns a token that may publish the server called name. If login
// has no method, the saved login serves, renewed if need be, or else the
// identity of the GitHub Actions job. Nothing is saved.
func (c *Client) Authorize(ctx context.Context, login Login, name string) (Token, error) {
	token, err := c.token(ctx, login)
	if err != nil {
		return Token{}, err
	}
	return token, token.Covers(name)
}

func (c *Client) token(ctx context.Context, login Login) (Token, error) {
	if login.Method != "" {
		return c.Login(ctx, login)
	}
	path, _ := c.loginFile() // With no config folder there is no saved login.
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && InActions():
		return c.Login(ctx, Login{Method: "github-oidc"})
	case errors.Is(err, fs.ErrNotExist):
		return Token{}, fmt.Errorf("not logged in to %s; run `solhint-mcp registry login`, or give --login", c.base)
	case err != nil:
		return Token{}, err
	}
	var saved savedLogin
	if json.Unmarshal(data, &saved) != nil || saved.Version != savedLoginVersion {
		return Token{}, fmt.Errorf("%s is damaged or from another version; run `solhint-mcp registry login` again", path)
	}
	if saved.Token.Fresh() {
		return saved.Token, nil
	}
	token, err := c.Login(ctx, saved.Login)
	if err != nil {
		return Token{}, fmt.Errorf("the saved login has expired and was not renewed: %w", err)
	}
	return token, nil
}
