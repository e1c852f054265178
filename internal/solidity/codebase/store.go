package codebase

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// Store keeps what follows from a file's text alone, from one run to the next. Every run still reads
// the text, so a warm answer equals a fresh one. The zero value is ready, and safe for concurrent use.
type Store struct {
	mu    sync.Mutex
	paths map[string]*kept
	// size estimates the bytes that are kept, and clock counts the requests.
	size, clock int
}

// storeLimit is the size past which the paths that were used least recently are dropped.
const storeLimit = 128 << 20

// kept holds the last two texts of a path, the latest first: the disk's, and a draft's or a revision's.
type kept struct {
	sources [2]*source
	usedAt  int
}

// source is one text of one file. No two paths share one, since the model tells files apart by their trees.
type source struct {
	text   string
	tree   func() *syntax.File
	header func() header
}

func newSource(text string) *source {
	return &source{
		text:   text,
		header: sync.OnceValue(func() header { return readHeader(text) }),
		tree: sync.OnceValue(func() *syntax.File {
			tree, _ := syntax.Parse(lint.WithoutLoneCR(text)) // The tree lists its errors.
			return tree
		}),
	}
}

// size allows for the tree, whether or not it has been made.
func (s *source) size() int {
	const smallestTree, perByte = 16 << 10, 8
	if s == nil {
		return 0
	}
	return smallestTree + perByte*len(s.text)
}

func (s *Store) source(path, text string) *source {
	s.mu.Lock()
	defer s.mu.Unlock()
	k := s.paths[path]
	if k == nil {
		if s.paths == nil {
			s.paths = map[string]*kept{}
		}
		k = &kept{}
		s.paths[path] = k
	}
	s.clock++
	k.usedAt = s.clock
	switch latest, earlier := k.sources[0], k.sources[1]; {
	case latest != nil && latest.text == text:
	case earlier != nil && earlier.text == text:
		k.sources = [2]*source{earlier, latest}
	default:
		k.sources = [2]*source{newSource(text), latest}
		if s.size += k.sources[0].size() - earlier.size(); s.size > storeLimit {
			s.shrink()
		}
	}
	return k.sources[0]
}

// shrink drops a quarter at once, so that sorting is rare.
func (s *Store) shrink() {
	for _, path := range slices.SortedFunc(maps.Keys(s.paths), func(a, b string) int { return cmp.Compare(s.paths[a].usedAt, s.paths[b].usedAt) }) {
		if s.size <= storeLimit/4*3 {
			return
		}
		s.size -= s.paths[path].sources[0].size() + s.paths[path].sources[1].size()
		delete(s.paths, path)
	}
}
