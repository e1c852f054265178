package server

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

var cursorParam = param{name: "cursor", kind: "string", description: "From the previous page; keep the other arguments the same."}

var errStaleCursor = errors.New("this cursor belongs to another call or to a result that has changed; call again without it")

// footerSize is the room that every page keeps for its cursor.
const footerSize = 200

// cursor points to an item of a result. The zero value is the start of any result.
type cursor struct {
	// result identifies all that the items depend on.
	result string
	offset int
}

func (c cursor) String() string { return fmt.Sprintf("%s:%d", c.result, c.offset) }

func parseCursor(text string) (c cursor, valid bool) {
	colon := strings.LastIndexByte(text, ':')
	if colon < 0 {
		return cursor{}, text == ""
	}
	offset, err := strconv.Atoi(text[colon+1:])
	return cursor{text[:colon], offset}, err == nil && offset > 0
}

// pageEnd is where every page is cut. It returns the first of the items from offset up to count
// that has no room in a reply of which used bytes are taken. A page always moves on by one item.
func pageEnd(offset, count, used int, size func(item int) int) int {
	room := replyBudget - footerSize - used
	for item := offset; item < count; item++ {
		if room -= size(item); room < 0 {
			return max(item, offset+1)
		}
	}
	return count
}
