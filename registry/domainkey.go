package registry

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha512"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

const p384Bytes = 48

// domainKey is a private key whose public half a domain publishes.
type domainKey struct {
	algorithm string
	public    []byte
	sign      func(message []byte) ([]byte, error)
}

func domainProof(login Login) (map[string]string, error) {
	if login.Domain == "" {
		return nil, fmt.Errorf("the %s login needs --domain", login.Method)
	}
	key, err := loadKey(login)
	if err != nil {
		return nil, err
	}
	now := time.Now().UTC().Format(time.RFC3339)
	signature, err := key.sign([]byte(now))
	return map[string]string{"domain": login.Domain, "timestamp": now, "signed_timestamp": hex.EncodeToString(signature)}, err
}

// keyAdvice says what the domain has to publish for the login to work.
func keyAdvice(login Login) string {
	key, err := loadKey(login)
	if err != nil {
		return err.Error()
	}
	place := "a TXT record of " + login.Domain
	if login.Method == "http" {
		place = "https://" + login.Domain + "/.well-known/mcp-registry-auth"
	}
	return fmt.Sprintf("For this key, %s must read: v=MCPv1; k=%s; p=%s", place, key.algorithm, base64.StdEncoding.EncodeToString(key.public))
}

func loadKey(login Login) (domainKey, error) {
	if login.KeyFile != "" {
		text, err := os.ReadFile(login.KeyFile)
		if err != nil {
			return domainKey{}, fmt.Errorf("read the private key: %w", err)
		}
		return parseKey(string(text))
	}
	text, err := login.secret("MCP_PRIVATE_KEY")
	if err != nil {
		return domainKey{}, fmt.Errorf("%w, or give --key-file", err)
	}
	return parseKey(text)
}

// parseKey reads PEM as OpenSSL writes it, or the hex that mcp-publisher takes.
func parseKey(text string) (domainKey, error) {
	var key any
	raw, _ := hex.DecodeString(strings.TrimSpace(text))
	switch len(raw) {
	case ed25519.SeedSize:
		key = ed25519.NewKeyFromSeed(raw)
	case p384Bytes:
		key, _ = ecdsa.ParseRawPrivateKey(elliptic.P384(), raw)
	}
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		switch block.Type {
		case "PRIVATE KEY":
			key, _ = x509.ParsePKCS8PrivateKey(block.Bytes)
		case "EC PRIVATE KEY":
			key, _ = x509.ParseECPrivateKey(block.Bytes)
		}
	}
	switch key := key.(type) {
	case ed25519.PrivateKey:
		return domainKey{"ed25519", key[ed25519.SeedSize:], func(message []byte) ([]byte, error) { return ed25519.Sign(key, message), nil }}, nil
	case *ecdsa.PrivateKey:
		if key != nil && key.Curve == elliptic.P384() {
			return p384Key(key)
		}
	}
	return domainKey{}, errors.New("the private key must be Ed25519 or ECDSA P-384, in hex or unencrypted PEM; make one with `openssl genpkey -algorithm Ed25519 -out key.pem`")
}

func p384Key(key *ecdsa.PrivateKey) (domainKey, error) {
	point, err := key.PublicKey.Bytes()
	if err != nil {
		return domainKey{}, err
	}
	// The record holds the compressed point: the parity of y, then x.
	public := append([]byte{2 | point[len(point)-1]&1}, point[1:1+p384Bytes]...)
	return domainKey{"ecdsap384", public, func(message []byte) ([]byte, error) {
		digest := sha512.Sum384(message)
		r, s, err := ecdsa.Sign(rand.Reader, key, digest[:])
		if err != nil {
			return nil, err
		}
		return append(r.FillBytes(make([]byte, p384Bytes)), s.FillBytes(make([]byte, p384Bytes))...), nil
	}}, nil
}
