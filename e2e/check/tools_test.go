//go:build e2e

package check_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func TestToolsAreSmallAndReadOnly(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.serve(nil, "--tools", "check")
	list, err := p.session.ListTools(t.Context(), nil)
	p.must(err)
	var names []string
	for _, tool := range list.Tools {
		if tool.Annotations.ReadOnlyHint {
			names = append(names, tool.Name)
		}
	}
	size := len(toJSON(list))
	if t.Logf("%d bytes", size); size > 5000 || !slices.Equal(names, only("check_files", "check_project", "get_issue_detail", "get_loop_status", "ping")) {
		t.Errorf("the read-only tools are %q", names)
	}
	pong, err := p.session.CallTool(t.Context(), &mcp.CallToolParams{Name: "ping"})
	if err != nil || textOf(pong) != "pong" || toJSON(pong.StructuredContent) != `{"pong":true}` {
		t.Errorf("got %s, %v", toJSON(pong), err)
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a.js": "debugger;", "../outside.js": "debugger;"}, harness.Oxlint)
	p.link("link.js", "../outside.js")
	for _, c := range []struct{ tool, args, code string }{
		{"check_files", `{}`, "invalid_arguments"},
		{"check_files", `{"files": []}`, "invalid_arguments"},
		{"check_files", `{"files": "a.js"}`, "invalid_arguments"},
		{"check_project", `{"path": ["."]}`, "invalid_arguments"},
		{"ping", `{"x": 1}`, "invalid_arguments"},
		{"get_loop_status", `{"x": 1}`, "invalid_arguments"},
		{"get_issue_detail", `{}`, "invalid_arguments"},
		{"get_issue_detail", `{"clusterId": "c1", "issueId": "a"}`, "invalid_arguments"},
		{"get_issue_detail", `{"clusterId": "c1", "cursor": "a:c1:-1"}`, "invalid_arguments"},
		{"check_files", `{"files": ["--fix"]}`, "invalid_path"},
		{"check_files", `{"files": [""]}`, "invalid_path"},
		{"check_files", `{"files": ["a.js", "b.js"]}`, "path_not_found"},
		{"check_files", `{"files": ["*.js"]}`, "path_not_found"},
		{"check_files", `{"files": ["../outside.js"]}`, "path_outside_project"},
		{"check_project", `{"paths": ["link.js"]}`, "path_outside_project"},
		{"check_files", `{"files": ` + toJSON(slices.Repeat(only("a.js"), 513)) + `}`, "too_many_paths"},
	} {
		var args map[string]any
		var refusal struct{ Status, Code, Message string }
		p.must(json.Unmarshal([]byte(c.args), &args))
		if !p.call(c.tool, args, &refusal).IsError || refusal.Status != "error" || refusal.Code != c.code || refusal.Message == "" {
			t.Errorf("%s %.80s: got %+v, want %s", c.tool, c.args, refusal, c.code)
		}
	}
	p.expect(slices.Repeat(only(p.path("a.js")), 512), "a.js no-debugger")
	if reply := p.check(); reply.TotalIssues != 1 || !strings.Contains(reply.Engines["oxlint"].Message, "outside the project") {
		t.Errorf("a link out of the root: %s", toJSON(reply))
	}
}

func TestFortyIssuesAreFourClusters(t *testing.T) {
	t.Parallel()
	contents := files{"tsconfig.json": tsconfig("", ""), "biome.json": `{"linter": {"rules": {"suspicious": {"noDebugger": "off"}}}}`}
	for i := range 10 {
		contents[fmt.Sprintf("src/file%d.ts", i)] = "export const n: number = \"\";\ndebugger;\nexport function f(x: any, y) {\n  return x + y;\n}\n"
	}
	p := newProject(t, contents, harness.Oxlint, harness.Biome, harness.TypeScript7)
	var reply response
	clustered := len(textOf(p.call("check_project", nil, &reply)))
	if reply.SchemaVersion != "1.1" || reply.TotalIssues != 40 || len(reply.Clusters) != 4 || reply.Truncated {
		t.Fatal(toJSON(reply))
	}
	raw := 0
	for _, cluster := range reply.Clusters {
		var page struct{ Issues json.RawMessage }
		p.call("get_issue_detail", map[string]any{"clusterId": cluster.ClusterID}, &page)
		raw += len(page.Issues)

		var sample struct{ Issues []issue }
		p.call("get_issue_detail", map[string]any{"issueId": cluster.SampleIssueIDs[0]}, &sample)
		first := sample.Issues[0]
		if cluster.IssueCount != 10 || cluster.FileCount != 10 || cluster.SampleIssueIDs[0] == cluster.SampleIssueIDs[1] ||
			cluster.Sample != (issue{File: first.File, Line: first.Line, Col: first.Col, Message: first.Message}) {
			t.Errorf("%+v has the first sample %+v", cluster, first)
		}
	}
	saved := 100 - 100*float64(clustered)/float64(raw)
	if t.Logf("%d bytes for %d: %.1f%% smaller", clustered, raw, saved); saved < 75 {
		t.Error("want 75% or more")
	}
}

func TestTenThousandIssuesFitAndPage(t *testing.T) {
	t.Parallel()
	const tenRules = "debugger; eval(a); a = a; a === NaN; if (1) a(); a.b = a.b; [,] = [];\n" +
		"a(/[]/); a({ k: 1, k: 2 }); a === -0; a([1, , 2]); a(typeof a === 'strng'); a('\\d');\n"
	contents := files{}
	for i := range 100 {
		contents[fmt.Sprintf("src/file%d.js", i)] = strings.Repeat(tenRules, 9)
	}
	p := newProject(t, contents, harness.Oxlint)
	var reply response
	result := p.call("check_project", nil, &reply)
	t.Logf("%d issues in %d clusters and %d omitted: %d bytes of text, %d in all", reply.TotalIssues, len(reply.Clusters), reply.OmittedClusters, len(textOf(result)), len(toJSON(result)))
	if reply.TotalIssues < 10_000 || !reply.Truncated || len(reply.Clusters) != 10 {
		t.Fatal(toJSON(reply))
	}
	ids := map[string]bool{}
	for _, found := range p.issues(reply) {
		ids[found.IssueID] = true
	}
	if len(ids) != reply.TotalIssues {
		t.Errorf("the pages hold %d different issues", len(ids))
	}
}

func TestIdsOfAnOlderCheckAreStale(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a.js": strings.Repeat("debugger;\n", 50) + "eval(a);"}, harness.Oxlint)
	var page struct{ Status, NextCursor string }
	stale := func(args map[string]any) bool {
		page.Status = ""
		p.call("get_issue_detail", args, &page)
		return page.Status == "stale"
	}
	if !stale(map[string]any{"clusterId": "c1"}) {
		t.Error("there is a cluster before any check")
	}
	old := p.check()
	stale(map[string]any{"clusterId": "c1"})
	questions := []map[string]any{
		{"issueId": old.Clusters[0].SampleIssueIDs[0]},
		{"clusterId": "c2"},
		{"clusterId": "c1", "checkId": old.CheckID},
		{"clusterId": "c1", "cursor": page.NextCursor},
	}
	if i := slices.IndexFunc(questions, stale); i >= 0 {
		t.Errorf("%v is stale at once", questions[i])
	}
	p.write(files{"a.js": strings.Repeat("eval(a);\n", 50)})
	latest := p.check()
	var detail struct{ CheckID string }
	if p.call("get_issue_detail", map[string]any{"clusterId": "c1"}, &detail); detail.CheckID != latest.CheckID || detail.CheckID == old.CheckID {
		t.Errorf("a bare c1 is said to be from check %q", detail.CheckID)
	}
	for _, args := range questions {
		if !stale(args) {
			t.Errorf("%v is not stale", args)
		}
	}
}

func TestLoops(t *testing.T) {
	t.Parallel()
	const broken, fixed = `export const n: number = "";`, "export const n: number = 1;"
	p := newProject(t, files{"tsconfig.json": tsconfig("", ""), "a.ts": broken + "debugger;", "b.ts": fixed}, harness.Oxlint, harness.TypeScript7)
	loops := func() []loop {
		var status struct {
			Looping    bool
			Signatures []loop
		}
		if p.call("get_loop_status", nil, &status); status.Looping != (len(status.Signatures) > 0) {
			t.Errorf("got %+v", status)
		}
		return status.Signatures
	}
	// Neither checking another file, nor a syntax error that hides the issues, fixes them.
	for range 3 {
		p.check("a.ts")
		p.check("b.ts")
		p.write(files{"b.ts": "let = ("})
		p.check("b.ts")
		p.write(files{"b.ts": fixed})
	}
	if reply := p.check("a.ts"); reply.LoopWarning != nil || len(loops()) > 0 {
		t.Fatalf("a false loop: %v", loops())
	}

	p.write(files{"a.ts": broken})
	var reply response
	for _, text := range only(fixed, "\n"+broken, fixed, "\n\n"+broken) {
		if reply.LoopWarning != nil {
			t.Errorf("too early: %+v", reply.LoopWarning)
		}
		p.write(files{"a.ts": text})
		p.serve(nil)
		reply = p.check("a.ts")
	}
	want := loop{"TS2322:type 'string' is not assignable to type 'number'.", "a.ts", 3}
	if p.serve(nil); reply.LoopWarning == nil || *reply.LoopWarning != want || !slices.Equal(loops(), []loop{want}) {
		t.Errorf("got %+v and %+v", reply.LoopWarning, loops())
	}
	p.write(files{"a.ts": fixed})
	if p.check("a.ts"); len(loops()) > 0 {
		t.Errorf("after the fix: %+v", loops())
	}
}
