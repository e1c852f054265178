package agentconfig

import "strings"

// block is a stretch of an instruction file that a sentence can wrap within: a
// paragraph, a list item, a heading, a table row, a front matter key, or fenced code.
//
// Blocks are found by hand. The rules need no more structure than this, and a
// Markdown parser compiles its tables and patterns at each start of the server.
type block struct {
	start, end int
	form       form
	indent     int
}

// leadsInto reports whether a later block is part of what b introduces: the
// list or code after a paragraph, or what is nested in a list item.
func (b block) leadsInto(later block) bool {
	switch later.form {
	case heading:
		return false
	case paragraph:
		return later.indent > b.indent
	}
	return b.form == paragraph || later.indent > b.indent
}

type form int

const (
	paragraph form = iota
	heading
	listItem
	code
)

// blocksOf cuts Markdown into blocks. An HTML comment that starts a line and runs past it is left out.
func blocksOf(source string) []block {
	var blocks []block
	_, bodyStart := frontMatter(source)
	open := false // Whether the next line may continue the last block.
	for start, end := 0, 0; start < len(source); start = end {
		end = after(source, start, "\n")
		line := strings.TrimSpace(strings.TrimLeft(source[start:end], " \t>"))
		content, isItem := cutListMarker(line)
		next := block{start, end, paragraph, len(source[start:end]) - len(strings.TrimLeft(source[start:end], " \t"))}
		if isItem {
			next.form = listItem
		}
		continues, mayContinue := open && !isItem, true
		switch fence := fenceOf(content); {
		case strings.Trim(line, "-=*_ ") == "":
			open = false
			continue
		case start < bodyStart:
			continues = continues && next.indent > 0
		case fence != "":
			end = endOfFence(source, end, fence, isQuoted(source[start:end]))
			next.end, next.form, continues, mayContinue = end, code, false, false
		case strings.HasPrefix(content, "<!--") && !strings.Contains(content, "-->"):
			end, open = after(source, start, "-->"), false
			continue
		case strings.HasPrefix(strings.TrimLeft(line, "#"), " "):
			next.form, continues, mayContinue = heading, false, false
		case line[0] == '|':
			continues, mayContinue = false, false
		}
		if open = mayContinue; continues {
			blocks[len(blocks)-1].end = end
		} else {
			blocks = append(blocks, next)
		}
	}
	return blocks
}

func cutListMarker(line string) (content string, found bool) {
	rest := strings.TrimLeft(line, "0123456789")
	markers := "-*+"
	if rest != line {
		markers = ".)"
	}
	if len(rest) > 1 && strings.IndexByte(markers, rest[0]) >= 0 && (rest[1] == ' ' || rest[1] == '\t') {
		return strings.TrimSpace(rest[1:]), true
	}
	return line, false
}

// fenceOf returns the backticks or tildes with which a line opens fenced code.
func fenceOf(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return "" // It is inline code.
	}
	return line[:len(line)-len(info)]
}

func isQuoted(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " \t"), ">") }

func endOfFence(source string, from int, fence string, quoted bool) int {
	for line := range strings.Lines(source[from:]) {
		if quoted && !isQuoted(line) {
			break
		}
		from += len(line)
		if line = strings.TrimSpace(strings.TrimLeft(line, " \t>")); strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "" {
			break
		}
	}
	return from
}
