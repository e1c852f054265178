package agentconfig

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxNameSize is well past the longest name that a host accepts for a tool.
	maxNameSize = 256
	// maxSentenceSize is the number of tokens after which text without full stops is cut.
	maxSentenceSize = 1000
)

// token is a word, a name or a mark of punctuation. Quotes and emphasis are not tokens.
type token struct {
	at int
	// text is as written, less Markdown's backslashes. word is the same in lower case.
	text, word string
	quoted     bool
	// qualified is true for a name of the form mcp__SERVER__TOOL.
	qualified bool
}

// sentence is a run of tokens. Its methods take any index.
type sentence []token

func (s sentence) word(i int) string {
	if i < 0 || i >= len(s) {
		return ""
	}
	return s[i].word
}

func (s sentence) is(i int, words ...string) bool { return slices.Contains(words, s.word(i)) }

// skip moves from i, forwards or backwards by step, past a few of words.
func (s sentence) skip(i, step int, words ...string) int {
	for range 4 {
		if s.is(i, words...) {
			i += step
		}
	}
	return i
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

func isNameByte(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '-' }

// isAccented is true of a Latin letter outside ASCII, and of an accent that is saved apart from its letter.
func isAccented(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.Is(unicode.Latin, r) || unicode.Is(unicode.Mn, r) && !unicode.Is(unicode.Variation_Selector, r))
}

const quotes = "`\"'“”‘’«»„「」"

// sentencesOf yields the sentences of a block. Each is valid until the next.
func sentencesOf(source string, b block) iter.Seq[sentence] {
	return func(yield func(sentence) bool) {
		source := source[:b.end]
		lastCommentEnd := b.start + strings.LastIndex(source[b.start:], "-->")
		var current sentence
		for at := b.start; at < len(source); {
			r, size := utf8.DecodeRuneInString(source[at:])
			ends := false
			switch {
			case isAlphanumeric(source[at]) || isAccented(r):
				var t token
				t, size = scanWord(source, at)
				if t.word != foreignWord || !unicode.Is(unicode.Mn, r) { // The accent of a letter in another script is no word.
					current = append(current, t)
				}
			case strings.HasPrefix(source[at:], "<!--") && at < lastCommentEnd:
				size = after(source, at, "-->") - at
			case endsSentence(r, source[at+size:], current):
				// What a question says is not an instruction, so its mark is kept.
				if ends = true; r == '?' {
					current = append(current, token{at: at, word: "?"})
				}
			case unicode.IsSpace(r) || strings.ContainsRune(quotes+`*_~\>#[]`, r) || unicode.Is(unicode.Variation_Selector, r):
			case unicode.IsLetter(r) && current.is(len(current)-1, foreignWord):
			case unicode.IsLetter(r):
				current = append(current, token{at: at, word: foreignWord})
			default:
				current = append(current, token{at: at, word: source[at : at+size]})
			}
			at += size
			if len(current) > 0 && (ends || at >= len(source) || len(current) == maxSentenceSize) {
				if !yield(current) {
					return
				}
				current = current[:0]
			}
		}
	}
}

// foreignWord stands for a word with accents, or any run of letters in other scripts.
const foreignWord = "…"

func endsSentence(r rune, rest string, sofar sentence) bool {
	switch r {
	case '。', '！', '？', ';':
		return true
	case '.', '!', '?':
		next, _ := utf8.DecodeRuneInString(strings.TrimLeft(rest[:min(len(rest), 8)], quotes+"*_)"))
		return (unicode.IsSpace(next) || next == utf8.RuneError) && !sofar.is(len(sofar)-1, "e.g", "i.e", "vs")
	}
	return false
}

// scanWord reads the word or name that starts at an offset.
func scanWord(source string, at int) (t token, size int) {
	rest := source[at:]
	t = token{at: at, qualified: strings.HasPrefix(rest, qualifier) || strings.HasPrefix(rest, `mcp\_\_`)}
	size = wordSize(rest, t.qualified)
	if t.qualified {
		size = withoutEmphasis(source[:at], rest[:size])
	} else {
		size = len(strings.TrimRight(rest[:size], `_-\`))
	}
	t.text = strings.ReplaceAll(rest[:size], `\`, "")
	opening, _ := utf8.DecodeLastRuneInString(source[:at])
	closing, _ := utf8.DecodeRuneInString(strings.TrimPrefix(rest[size:], "()"))
	t.quoted = strings.ContainsRune(quotes, opening) && (t.qualified || strings.ContainsRune(quotes, closing))
	if t.qualified && isOpenEnded(rest[size:]) {
		t.text += "*"
	}
	// No part of "nós" or "noël" is the English "no".
	if size > maxNameSize || !t.qualified && strings.ContainsFunc(t.text, isAccented) {
		return token{at: at, word: foreignWord}, size
	}
	t.word = strings.ReplaceAll(strings.ToLower(t.text), "’", "'")
	return t, size
}

func wordSize(rest string, qualified bool) int {
	for i := 0; i < len(rest); {
		r, size := utf8.DecodeRuneInString(rest[i:])
		next := byte(0)
		if i+size < len(rest) {
			next = rest[i+size]
		}
		switch {
		case isNameByte(rest[i]), r == '.' && isAlphanumeric(next), r == '\\' && next == '_':
		case !qualified && (r == '\'' || r == '’') && next == 't':
		case !qualified && isAccented(r):
		case qualified && r == '*' && next == '*':
			return len(rest) - len(strings.TrimLeft(rest[i:], "*"))
		case qualified && (r == '*' && !strings.HasPrefix(rest[i+1:], qualifier) || r == '\\' && next == '*'):
		case qualified && isLetterOrAccent(r) && isInServerName(rest, i):
		default:
			return i
		}
		i += size
	}
	return len(rest)
}

func isLetterOrAccent(r rune) bool { return unicode.IsLetter(r) || isAccented(r) }

// isInServerName reports whether a letter outside ASCII belongs to the server's
// part of a name. After the name, it is text in a script that needs no spaces.
func isInServerName(name string, at int) bool {
	if at > maxNameSize || strings.Contains(name[len(qualifier):at], "__") {
		return false
	}
	rest := name[at:min(len(name), maxNameSize)]
	return strings.HasPrefix(strings.TrimLeftFunc(rest, func(r rune) bool { return isLetterOrAccent(r) || unicode.IsDigit(r) || r == '-' }), "__")
}

// withoutEmphasis is the size of a name without the stars that close bold or italic text.
func withoutEmphasis(before, name string) int {
	if i := strings.Index(name, "**"); i >= 0 {
		if strings.HasPrefix(name[i:], "***") && !strings.HasSuffix(before, "***") {
			return i + 1
		}
		return i
	}
	if strings.HasSuffix(before, "*") && !strings.HasSuffix(name, "_*") {
		return len(strings.TrimSuffix(name, "*"))
	}
	return len(name)
}

// isOpenEnded reports whether what follows a name makes it a pattern or a template.
func isOpenEnded(rest string) bool {
	if strings.HasPrefix(rest, ".**") || strings.HasPrefix(rest, "</") || strings.HasPrefix(rest, "<br") {
		return false
	}
	return slices.ContainsFunc([]string{".*", ".+", "...", "…", "<", "{", "[", "$", `\w`}, func(mark string) bool { return strings.HasPrefix(rest, mark) })
}
