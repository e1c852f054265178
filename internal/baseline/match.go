package baseline

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
)

// matcher pairs the findings of a file's two texts. Each old finding accounts for one at most.
type matcher struct {
	old, now      []lint.Finding
	isUsed, isOld []bool
}

// match tells which of a file's findings its old text had too. The surest evidence goes first, so
// that of two findings that look alike, the one that was added is the one that is left.
func match(e *edit, old, now []lint.Finding) []bool {
	if e.isNone && slices.EqualFunc(old, now, func(a, b lint.Finding) bool { return a.Line == b.Line && a.Rule == b.Rule && a.Message == b.Message }) {
		return slices.Repeat([]bool{true}, len(now))
	}
	m := matcher{old: old, now: now, isUsed: make([]bool, len(old)), isOld: make([]bool, len(now))}
	// The line has stayed.
	for _, describe := range []func(lint.Finding) string{exactly, roughly} {
		m.pair(func(f lint.Finding, isOld bool) string {
			line := f.Line - 1
			if !isOld {
				line = e.originOf(line)
			}
			return where(line >= 0, strconv.Itoa(line), describe(f))
		}, nil)
	}
	if e.isNone {
		return m.isOld
	}
	// It has moved, or has other white space: first with its neighbours, then alone.
	for _, reach := range []int{3, 1, 0} {
		m.pair(func(f lint.Finding, isOld bool) string {
			lines, parts := e.after, []string{roughly(f)}
			if isOld {
				lines = e.before
			}
			for i := -reach; i <= reach; i++ {
				parts = append(parts, squeeze(lines, f.Line-1+i))
			}
			return where(true, parts...)
		}, nil)
	}
	// It was edited where it stands.
	oldHunks, hunks := e.hunks()
	m.pair(func(f lint.Finding, isOld bool) string {
		hunk, isChanged := hunks[f.Line-1]
		if isOld {
			hunk, isChanged = oldHunks[f.Line-1]
		}
		return where(isChanged, strconv.Itoa(hunk), exactly(f))
	}, func(was, is lint.Finding) bool {
		return isSameCode(squeeze(e.before, was.Line-1), squeeze(e.after, is.Line-1), is.Message)
	})
	// It is about the whole file, whatever line that starts with.
	m.pair(func(f lint.Finding, _ bool) string { return where(isAboutFile(f), exactly(f)) }, nil)
	return m.isOld
}

// maxTries bounds the search among findings with one key.
const maxTries = 50

// pair matches the findings that are left, have the same key other than "", and agree if that is asked.
func (m *matcher) pair(key func(f lint.Finding, isOld bool) string, agree func(was, is lint.Finding) bool) {
	if !slices.Contains(m.isOld, false) || !slices.Contains(m.isUsed, false) {
		return
	}
	waiting := map[string][]int{}
	for i, finding := range m.old {
		if !m.isUsed[i] {
			k := key(finding, true)
			waiting[k] = append(waiting[k], i)
		}
	}
	delete(waiting, "")
	for i, finding := range m.now {
		if m.isOld[i] {
			continue
		}
		k := key(finding, false)
		queue := waiting[k]
		if at := slices.IndexFunc(queue[:min(len(queue), maxTries)], func(j int) bool { return agree == nil || agree(m.old[j], finding) }); at >= 0 {
			m.isOld[i], m.isUsed[queue[at]] = true, true
			copy(queue[1:], queue[:at])
			waiting[k] = queue[1:]
		}
	}
}

func where(applies bool, parts ...string) string {
	if !applies {
		return ""
	}
	return strings.Join(parts, "\n")
}

func exactly(f lint.Finding) string { return f.Rule + " " + f.Message }

// roughly leaves out the numbers of a message, such as another line's, but not the digits of a name.
func roughly(f lint.Finding) string {
	inName := false
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) && !inName {
			return -1
		}
		inName = isNamePart(r)
		return r
	}, exactly(f))
}

func isNamePart(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// isSameCode reports whether an edited line is still what a message is about: it was only
// wrapped, joined or given a comment, or it still has the name that the message quotes.
func isSameCode(was, is, message string) bool {
	if was != "" && is != "" && (strings.Contains(is, was) || strings.Contains(was, is)) {
		return true
	}
	parts := strings.Split(strings.NewReplacer("'", `"`, "`", `"`).Replace(message), `"`)
	if len(parts) < 3 || parts[1] == "" || strings.ContainsFunc(parts[1], func(r rune) bool { return !isNamePart(r) }) {
		return false
	}
	return strings.Contains(was, parts[1]) && strings.Contains(is, parts[1])
}

func isAboutFile(f lint.Finding) bool {
	return f.Line <= 1 && f.Column <= 1 && f.Span.End <= f.Span.Start
}
