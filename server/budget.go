package server

import (
	"encoding/json"
	"strings"
)

const (
	// replyBudget is the room for a reply's content as encoded in JSON. With
	// the envelope, the whole message stays under 10,000 bytes.
	replyBudget  = 9500
	maxErrorSize = 1500
)

// wireSize is the size of text inside a JSON string.
func wireSize(text string) int {
	encoded, _ := json.Marshal(text) // A string always encodes.
	return len(encoded) - len(`""`)
}

// clip shortens text to about limit bytes, and marks the cut.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
