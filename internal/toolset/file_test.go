package toolset

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

const sampleTools = `[
	{"name":"get_stock","description":"Counts <ü>\u2028\\u2028.","inputSchema":{"type":"object","maxProperties":9007199254740993},"annotations":{"readOnlyHint":true}},
	{"name":"dropShelf","title":"Drop","inputSchema":{"type":"object"},"outputSchema":{"type":"object"}}]`

func sample(t *testing.T) *Snapshot {
	return mustParse(t, `{"server":{"name":"shop","version":"1.0.0"},"instructions":"Be brief.","tools":`+sampleTools+`}`)
}

func TestEveryFormGivesTheSameTools(t *testing.T) {
	want := sample(t)
	lock := want.Lock("", time.Now())
	for _, text := range []string{
		sampleTools, `{"tools":` + sampleTools + `}`, `{"jsonrpc":"2.0","id":1,"result":{"tools":` + sampleTools + `}}`,
		string(want.JSON()), lock, "\ufeff" + strings.ReplaceAll(lock, "\n", "\r\n"),
	} {
		if got := mustParse(t, text); !reflect.DeepEqual(got.Tools, want.Tools) {
			t.Errorf("got %+v from %s", got.Tools, text)
		}
	}
	if changes := Compare(mustParse(t, lock), want); len(changes) > 0 {
		t.Errorf("a server differs from its own lock: %v", changes)
	}
	want.Instructions = new("Be long.")
	if changes := Compare(mustParse(t, lock), want); len(changes) != 1 {
		t.Errorf("new instructions gave %v", changes)
	}
}

func TestParseNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "line 1 is not valid JSON",
		"{\n<<<<<<< HEAD\n}":               "line 2 is not valid JSON",
		"\xff\xfe[\x00]\x00":               "save it as UTF-8",
		`{"name":"a package"}`:             "it is not a snapshot",
		`7`:                                "it is not a snapshot",
		`[{"name":7}]`:                     "name cannot be a JSON number",
		`[{"name":"a"},{"name":"a"}]`:      "two tools",
		`{"tools":{"a":{}}}`:               `"a" has no definition`,
		`{"lock_version":"2","tools":{}}`:  "version 2",
		`{"tools":[],"nextCursor":"more"}`: "one page of a longer list",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// The wanted hash is that of Python's json.dumps(definition, sort_keys=True,
// separators=(",", ":"), ensure_ascii=False), which the format is defined by.
func TestLockHashesAndCapabilities(t *testing.T) {
	var got lock
	if err := json.Unmarshal([]byte(sample(t).Lock("", time.Unix(0, 0))), &got); err != nil {
		t.Fatal(err)
	}
	if hash := got.Tools["get_stock"].Hash; hash != "c742ab8094dcfa5abe5de9cada435e94e4a8960865022fd4530abc1cb1bc5cdb" {
		t.Errorf("got the hash %s", hash)
	}
	if got.CreatedAt != "1970-01-01T00:00:00+00:00" || got.Kind != lockKind {
		t.Errorf("got %+v", got)
	}
	for name, want := range map[string][]string{"get_stock": {"read"}, "dropShelf": {"delete"}} {
		if !slices.Equal(got.Tools[name].Capabilities, want) {
			t.Errorf("%s can %v, want %v", name, got.Tools[name].Capabilities, want)
		}
	}
}

func TestPinningAgain(t *testing.T) {
	snapshot := sample(t)
	first := snapshot.Lock("", time.Unix(0, 0))
	if snapshot.Lock(first, time.Now()) != first {
		t.Error("an unchanged server changed its lock")
	}
	edited := strings.Replace(first, `"title": "Drop"`, `"title": "Edited"`, 1)
	if edited == first || snapshot.Lock(edited, time.Unix(0, 0)) != first {
		t.Error("an edited lock was not put right")
	}
	overridden := strings.Replace(first, `"overrides": {}`, `"overrides": {"get_stock": ["exec"]}`, 1)
	if again := snapshot.Lock(overridden, time.Now()); strings.Count(again, `"exec"`) != 3 {
		t.Errorf("the override was lost:\n%s", again)
	}
}
