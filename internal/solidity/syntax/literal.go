package syntax

import (
	"encoding/hex"
	"strconv"
	"strings"
)

// Quoted splits a StringPart into its prefix, its quote and the text between its quotes.
func (n *Node) Quoted() (prefix string, quote byte, inner string) {
	at := strings.IndexAny(n.Name, `"'`)
	return n.Name[:at], n.Name[at], n.Name[at+1 : len(n.Name)-1]
}

// StringValue is the bytes that a String or a HexString stands for, its parts joined and its escapes decoded.
func (n *Node) StringValue() string {
	if n.Kind == HexString {
		var value []byte
		for _, part := range n.Tokens() {
			// The parser has checked the digits, except in assembly, where a prefix of them will do.
			value, _ = hex.AppendDecode(value, []byte(strings.ReplaceAll(part[len(`hex"`):len(part)-1], "_", "")))
		}
		return string(value)
	}
	if _, _, inner := n.first.Quoted(); n.first.next == nil && !strings.Contains(inner, `\`) {
		return inner
	}
	var value []byte
	for part := range n.Children(Item) {
		_, _, text := part.Quoted()
		value = appendUnescaped(value, text)
	}
	return string(value)
}

func appendUnescaped(value []byte, text string) []byte {
	for {
		plain, rest, escaped := strings.Cut(text, `\`)
		if value = append(value, plain...); !escaped {
			return value
		}
		r, multibyte, tail, err := strconv.UnquoteChar(text[len(plain):], 0)
		switch {
		case rest[0] == '\r' || rest[0] == '\n':
			tail = strings.TrimPrefix(strings.TrimPrefix(rest, "\r"), "\n")
		case err != nil:
			value, tail = append(value, rest[0]), rest[1:]
		case multibyte:
			value = append(value, string(r)...)
		default:
			value = append(value, byte(r))
		}
		text = tail
	}
}

func isValidNumber(text string) bool {
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		return isDigits(digits, true)
	}
	mantissa, exponent, hasExponent := strings.Cut(strings.Replace(text, "E", "e", 1), "e")
	whole, fraction, hasFraction := strings.Cut(mantissa, ".")
	return (isDigits(whole, false) || whole == "" && hasFraction) &&
		(!hasFraction || isDigits(fraction, false)) &&
		(!hasExponent || isDigits(strings.TrimPrefix(exponent, "-"), false))
}

// isDigits accepts underscores between digits.
func isDigits(text string, hex bool) bool {
	for i := range len(text) {
		c := text[i]
		separates := c == '_' && i > 0 && i < len(text)-1 && text[i-1] != '_'
		if !isDigit(c) && !separates && (!hex || c|0x20 < 'a' || c|0x20 > 'f') {
			return false
		}
	}
	return text != ""
}
