package server

import (
	"context"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/solhint-mcp/solhint-mcp/internal/report"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity"
)

func (s *server) fixFile(ctx context.Context, c *call) (*mcp.CallToolResult, error) {
	return s.paged(c, func(args solidityArgs) (*document, error) {
		file, err := s.solidityFile(args.FilePath)
		if err != nil {
			return nil, err
		}
		if args.Write && args.Cursor != "" {
			// The first page has written the file, so its diff cannot be made again.
			return nil, errStaleCursor
		}
		fixed, err := s.fix(ctx, solidity.Job{Paths: []string{file}}, args.Unsafe, file)
		if err != nil {
			return nil, err
		}
		doc := &document{}
		outcome := ""
		for _, change := range fixed.Changes {
			outcome = " Not written; repeat with write: true to save it."
			if args.Write {
				if err := s.Root.Write(change); err != nil {
					return nil, err
				}
				outcome = " Written."
			}
			diff := udiff.Unified("a/"+file, "b/"+file, change.Before, change.After)
			doc.add("", strings.Split("\n"+strings.TrimSuffix(diff, "\n"), "\n")...)
		}
		doc.title = fixTitle(fixed, file, outcome)
		doc.addFindings(fixed.Result.Result, true)
		return doc, nil
	})
}

func (s *server) fixCode(ctx context.Context, c *call) (*mcp.CallToolResult, error) {
	var args solidityArgs
	if err := c.bind(&args); err != nil {
		return nil, err
	}
	code, err := args.code()
	if err != nil {
		return nil, err
	}
	fixed, err := s.fix(ctx, solidity.Job{Code: code}, args.Unsafe, "the code")
	if err != nil {
		return nil, err
	}
	doc := &document{title: fixTitle(fixed, "the code", "")}
	doc.addFindings(fixed.Result.Result, true)
	text, next := doc.page(0)
	if next < len(doc.rows) {
		text += fmt.Sprintf("\n\n%d more lines. Pass the corrected source to lint_solidity for all of them.", len(doc.rows)-next)
	}
	source := code.Text
	for _, change := range fixed.Changes {
		source = change.After
	}
	fence := "```"
	for strings.Contains(source, fence) {
		fence += fence
	}
	return textResult(text + "\n\n" + fence + "solidity\n" + strings.TrimSuffix(source, "\n") + "\n" + fence), nil
}

func (s *server) fix(ctx context.Context, job solidity.Job, unsafe bool, name string) (solidity.Fixed, error) {
	fixed, err := s.Solidity.Fix(ctx, job, unsafe)
	if err == nil {
		err = onlyFile(fixed.Result, name)
	}
	return fixed, err
}

func fixTitle(fixed solidity.Fixed, name, outcome string) string {
	done := "Nothing was fixed."
	if len(fixed.Changes) > 0 {
		done = "Fixed: " + report.Tally(fixed.Counts) + "."
	}
	return done + outcome + "\nRemaining: " + summary(fixed.Result.Result, name) + ". Ran: " + fixed.Engine + "."
}
