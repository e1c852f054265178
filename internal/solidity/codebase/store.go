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
const storeLimit = 80 << 20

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
	// treeSize is 0 until the tree is made. The store's lock guards it.
	treeSize int
}

func (s *Store) newSource(path, text string) *source {
	made := &source{text: text, header: sync.OnceValue(func() header { return readHeader(text) })}
	made.tree = sync.OnceValue(func() *syntax.File {
		tree, _ := syntax.Parse(lint.WithoutLoneCR(text)) // The tree lists its errors.
		s.addTree(path, made, tree)
		return tree
	})
	return made
}

// addTree counts a tree by its nodes, since dense code makes one many times the size of commented code's.
func (s *Store) addTree(path string, made *source, tree *syntax.File) {
	const smallestTree, perNode = 16 << 10, 112
	s.mu.Lock()
	defer s.mu.Unlock()
	if k := s.paths[path]; k != nil && slices.Contains(k.sources[:], made) {
		made.treeSize = smallestTree + perNode*tree.NodeCount()
		s.grow(made.treeSize)
	}
}

func (s *source) size() int {
	if s == nil {
		return 0
	}
	return len(s.text) + s.treeSize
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
		k.sources = [2]*source{s.newSource(path, text), latest}
		s.grow(len(text) - earlier.size())
	}
	return k.sources[0]
}

// grow drops a quarter at once when the store is full, so that sorting is rare.
func (s *Store) grow(by int) {
	if s.size += by; s.size <= storeLimit {
		return
	}
	for _, path := range slices.SortedFunc(maps.Keys(s.paths), func(a, b string) int { return cmp.Compare(s.paths[a].usedAt, s.paths[b].usedAt) }) {
		if s.size <= storeLimit/4*3 {
			return
		}
		s.size -= s.paths[path].sources[0].size() + s.paths[path].sources[1].size()
		delete(s.paths, path)
	}
}
