package loops

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
)

const (
	formatVersion = 1
	rotateAt      = 10 << 20
	// replayTail bounds the work of a restart. It holds several thousand checks.
	replayTail = 1 << 20
)

// Usage is what one check cost and saved.
type Usage struct {
	Milliseconds float64 `json:"ms"`
	// RawBytes is the size of all the issues, and ReplyBytes of the clustered reply.
	RawBytes   int `json:"raw"`
	ReplyBytes int `json:"reply"`
	// Files counts a file once for each engine that checked it; Cached of them needed no run.
	Files  int `json:"files"`
	Cached int `json:"cached"`
}

// record is one line of the history: one check.
type record struct {
	Version int       `json:"v"`
	At      time.Time `json:"at"`
	Usage
	Warned  bool     `json:"warned,omitempty"`
	Changes []change `json:"changes,omitempty"`
}

// History is a project's checks, in a file to which any number of processes append.
type History struct {
	path                 string
	rotateAt, replayTail int64
	now                  func() time.Time

	mu    sync.Mutex
	state tracker
	// state covers file up to offset.
	file   fs.FileInfo
	offset int64
}

// Open returns the history, kept under dir, of the project in the folder project.
func Open(dir, project string) *History {
	key := lint.NewKey(project)
	path := filepath.Join(dir, "history", hex.EncodeToString(key[:12])+".jsonl")
	return &History{path: path, rotateAt: rotateAt, replayTail: replayTail, now: time.Now, state: tracker{}}
}

// Record adds a check and returns the loops in its files. These are right even
// if the history cannot be saved, which the error says.
func (h *History) Record(checked []Checked, usage Usage) ([]Warning, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	readErr := h.catchUp()
	entry := record{Version: formatVersion, At: h.now().UTC().Truncate(time.Second), Usage: usage, Changes: h.state.changes(checked)}
	h.apply(entry)
	places := make([]place, len(checked))
	for i, c := range checked {
		places[i] = place{c.Engine, c.File.Path}
	}
	warnings := h.state.warnings(places)
	entry.Warned = len(warnings) > 0
	if err := errors.Join(readErr, h.append(entry)); err != nil {
		return warnings, fmt.Errorf("the history of checks is not being kept: %w", err)
	}
	return warnings, nil
}

// Loops lists the loops whose issue was there when its file was last checked.
func (h *History) Loops() ([]Warning, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	err := h.catchUp()
	return h.state.warnings(slices.Collect(maps.Keys(h.state))), err
}

func (h *History) apply(entry record) {
	for _, c := range entry.Changes {
		h.state.apply(entry.At, c)
	}
}

// catchUp applies what other processes have appended. At the start, after a
// rotation, or when far behind, it rebuilds the state from the tail.
func (h *History) catchUp() error {
	info, err := os.Stat(h.path)
	if err == nil && h.file != nil && os.SameFile(h.file, info) && h.offset <= info.Size() && info.Size()-h.offset <= h.replayTail {
		return h.replay(h.path, h.offset)
	}
	var size int64
	if err == nil {
		size = info.Size()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	backup, backupErr := os.Stat(h.backup())
	if info == nil && backupErr != nil {
		return nil
	}
	h.state = tracker{}
	if backupErr == nil && size < h.replayTail {
		if err := h.replay(h.backup(), max(0, backup.Size()-(h.replayTail-size))); err != nil {
			return err
		}
	}
	h.file = info
	return h.replay(h.path, max(0, size-h.replayTail))
}

func (h *History) replay(path string, from int64) error {
	data, err := readFrom(path, from)
	// An unfinished last line may still be on its way.
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	h.offset = from + int64(len(data))
	for line := range bytes.Lines(data) {
		if !bytes.Contains(line, []byte(`"changes"`)) {
			continue
		}
		if entry, ok := parse(line); ok {
			h.apply(entry)
		}
	}
	return err
}

func parse(line []byte) (entry record, ok bool) {
	ok = json.Unmarshal(line, &entry) == nil && entry.Version == formatVersion
	return entry, ok
}

// readFrom returns the rest of a file, and nothing for one that is missing.
func readFrom(path string, offset int64) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.NewSectionReader(file, offset, 1<<62))
}

func (h *History) backup() string { return h.path + ".1" }

// append writes the line in one call, so that lines of different processes do not mix.
func (h *History) append(entry record) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	info, err := os.Stat(h.path)
	if err == nil && info.Size() >= h.rotateAt {
		_ = os.Rename(h.path, h.backup()) // On Windows it fails while another process reads; a later check does it.
	} else if err == nil && info.Size() > h.offset {
		line = append([]byte("\n"), line...) // Ends a line that a killed process left torn.
	}
	if err := os.MkdirAll(filepath.Dir(h.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}
