package cache

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
)

func open(t *testing.T, dir, version string) *Cache {
	t.Helper()
	c := New(dir, version, func(err error) { t.Errorf("warning: %v", err) })
	t.Cleanup(c.Close)
	return c
}

func key(n int) lint.Key { return lint.NewKey(strconv.Itoa(n)) }
func value(n int) []byte { return []byte("value " + strconv.Itoa(n) + ".") }

func put(c *Cache, from, to int) {
	entries := map[lint.Key][]byte{}
	for n := from; n < to; n++ {
		entries[key(n)] = value(n)
	}
	c.Put(entries)
}

// hits counts the entries that are there, and fails on a wrong one.
func hits(t *testing.T, c *Cache, from, to int) (count int) {
	t.Helper()
	var keys []lint.Key
	for n := from; n < to; n++ {
		keys = append(keys, key(n))
	}
	for i, got := range c.Get(keys...) {
		if got != nil {
			count++
			if !bytes.Equal(got, value(from+i)) {
				t.Errorf("entry %d holds %q", from+i, got)
			}
		}
	}
	return count
}

func TestEntriesOutliveTheProcessButNotTheVersion(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "café 100% #1")
	first := open(t, dir, "1")
	put(first, 0, 3)
	first.Close()
	if got := hits(t, open(t, dir, "1"), 0, 5); got != 3 {
		t.Errorf("the same version has %d hits, want 3", got)
	}
	if got := hits(t, open(t, dir, "2"), 0, 5); got != 0 {
		t.Errorf("another version has %d hits", got)
	}
	if _, err := os.Stat(filepath.Join(dir, fileName)); err != nil {
		t.Error(err)
	}
}

func TestLeastRecentlyUsedGoFirst(t *testing.T) {
	c := open(t, t.TempDir(), "1")
	put(c, 0, 10)
	put(c, 10, 20)
	put(c, 20, capacity)
	hits(t, c, 0, 10)
	put(c, capacity, capacity+10)
	if got := hits(t, c, 10, 20); got != 0 {
		t.Errorf("%d of the least recently used entries are left", got)
	}
	if got := hits(t, c, 0, capacity+10); got != capacity {
		t.Errorf("%d entries are left, want %d", got, capacity)
	}
}

func TestDamageIsAMissAndThenMended(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"not a database": func([]byte) []byte { return bytes.Repeat([]byte("junk"), 2000) },
		"cut short":      func(data []byte) []byte { return data[:len(data)/2] },
		"pages wiped":    func(data []byte) []byte { clear(data[4096:]); return data },
		"values changed": func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("value 1"), []byte("value 2")) },
	} {
		t.Run(name, func(t *testing.T) {
			c := open(t, t.TempDir(), "1")
			put(c, 0, 500)
			c.Close()
			data, err := os.ReadFile(c.path)
			if err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(c.path, damage(data), 0o600); err != nil {
				t.Fatal(err)
			}
			if got := hits(t, c, 0, 500); got == 500 {
				t.Error("the damage went unnoticed")
			}
			put(c, 0, 500)
			if got := hits(t, c, 0, 500); got != 500 {
				t.Errorf("%d hits after the rebuild, want 500", got)
			}
		})
	}
}

func TestConnectionsShareOneFile(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for writer := range 4 {
		c := open(t, dir, "1")
		writers.Go(func() {
			for n := writer * 100; n < (writer+1)*100; n += 10 {
				put(c, n, n+10)
				hits(t, c, 0, 400)
			}
		})
	}
	writers.Wait()
	if got := hits(t, open(t, dir, "1"), 0, 400); got != 400 {
		t.Errorf("%d hits, want 400", got)
	}
}

func TestAnUnusableFolderWarnsOnce(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	warnings := 0
	c := New(file, "1", func(error) { warnings++ })
	put(c, 0, 1)
	if got := hits(t, c, 0, 1); got != 0 || warnings != 1 {
		t.Errorf("%d hits and %d warnings, want 0 and 1", got, warnings)
	}
}

func TestALockedFileIsWaitedForOnceAndUsedAgainWhenFree(t *testing.T) {
	t.Parallel()
	var warnings []string
	c := New(t.TempDir(), "1", func(err error) { warnings = append(warnings, err.Error()) })
	defer c.Close()
	put(c, 0, 1)
	c.Close()
	holder, err := sql.Open("sqlite", c.path)
	if err == nil {
		_, err = holder.Exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
	}
	if err != nil {
		t.Fatal(err)
	}
	// If each of these waited, they would outlast the test's deadline.
	for range 400 {
		put(c, 1, 2)
		if hits(t, c, 0, 2) != 0 {
			t.Fatal("the lock did not hold")
		}
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "another process keeps it locked") {
		t.Errorf("got the warnings %q", warnings)
	}
	holder.Close()
	put(c, 1, 2)
	if got := hits(t, c, 0, 2); got != 2 || c.locked {
		t.Errorf("%d hits once the lock is gone, want 2", got)
	}
}
