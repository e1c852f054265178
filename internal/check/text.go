package check

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/report"
)

// WriteText prints the report for a person: every issue under its cluster, then the verdict.
func (r *Report) WriteText(to io.Writer) error {
	out := bufio.NewWriter(to)
	line := func(format string, args ...any) { fmt.Fprintln(out, report.OneLine(fmt.Sprintf(format, args...))) }
	for _, group := range r.AllClusters {
		line("%s (%s, priority %d). %s.", group.Summary, group.Engine, group.Priority, group.Action)
		for _, issue := range group.Issues {
			line("  %s:%d:%d  %s  %s", issue.File, issue.Line, issue.Column, issue.Severity, cmp.Or(issue.FullMessage, issue.Message))
		}
		line("")
	}
	if loop := r.LoopWarning; loop != nil {
		line("Loop in %s: %s %s", loop.File, loop.Signature, loop.Hint)
	}
	var ran, idle []string
	for _, name := range slices.Sorted(maps.Keys(r.Engines)) {
		switch engine := r.Engines[name]; {
		case engine.Status == EngineOK:
			ran = append(ran, name)
			if engine.Message != "" {
				line("%s: %s", name, engine.Message)
			}
		case engine.Status == EngineDisabled && engine.Message != lint.NoFiles:
			idle = append(idle, name+" ("+engine.Message+")")
		}
	}
	if len(idle) > 0 {
		line("Not run: %s.", strings.Join(idle, ", "))
	}
	for _, remark := range slices.Concat(r.Gaps, r.remarks) {
		line("%s", remark)
	}
	verdict := "Clean"
	if r.TotalIssues > 0 {
		verdict = report.Count(r.TotalIssues, "issue") + " in " + report.Count(len(r.AllClusters), "cluster")
		if len(r.Gaps) > 0 {
			verdict += ", and incomplete"
		}
	} else if len(r.Gaps) > 0 {
		verdict = "Incomplete"
	}
	if len(r.Gaps) == 0 {
		verdict += fmt.Sprintf(": checked %s with %s", report.Count(len(r.Files), "file"), strings.Join(ran, ", "))
	}
	line("%s.", verdict)
	return out.Flush()
}
