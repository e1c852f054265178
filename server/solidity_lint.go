package server

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/report"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity"
)

func (s *server) lintCode(ctx context.Context, c *call) (*mcp.CallToolResult, error) {
	return s.paged(c, func(args solidityArgs) (*document, error) {
		code, err := args.code()
		if err != nil {
			return nil, err
		}
		return s.lintOne(ctx, solidity.Job{Code: code, Rule: args.Rule}, "the code", "fix_solidity")
	})
}

func (s *server) lintFile(ctx context.Context, c *call) (*mcp.CallToolResult, error) {
	return s.paged(c, func(args solidityArgs) (*document, error) {
		file, err := s.solidityFile(args.FilePath)
		if err != nil {
			return nil, err
		}
		return s.lintOne(ctx, solidity.Job{Paths: []string{file}, Rule: args.Rule}, file, "fix_file")
	})
}

func (s *server) lintOne(ctx context.Context, job solidity.Job, name, fixTool string) (*document, error) {
	result, err := s.Solidity.Check(ctx, job)
	if err == nil {
		err = onlyFile(result, name)
	}
	if err != nil {
		return nil, err
	}
	return s.lintDocument(result, name, job.Rule, fixTool), nil
}

func (s *server) lintProject(ctx context.Context, c *call) (*mcp.CallToolResult, error) {
	return s.paged(c, func(args solidityArgs) (*document, error) {
		if s.Root == nil {
			return nil, s.RootErr
		}
		files, pattern, walkErr := s.Solidity.Targets(ctx, args.Pattern)
		files = slices.DeleteFunc(files, func(file string) bool {
			return !s.Solidity.Handles(file) || strings.Contains("/"+file, "/node_modules/")
		})
		if len(files) == 0 {
			return nil, cmp.Or(walkErr, fmt.Errorf("nothing was linted: no .sol file outside node_modules matches %s in %s; give another pattern",
				pattern, s.Root.Dir()))
		}
		result, err := s.Solidity.Check(ctx, solidity.Job{Paths: files, Rule: args.Rule, Progress: c.progress(ctx)})
		if err != nil {
			return nil, err
		}
		if len(result.Files) == 0 {
			return nil, fmt.Errorf("nothing was linted: the project excludes every file that matches %s (get_config shows the patterns)", pattern)
		}
		if walkErr != nil {
			result.Degraded = append(result.Degraded, "some folders were not searched: "+walkErr.Error())
		}
		return s.lintDocument(result, fmt.Sprintf("%s (%s)", report.Count(len(result.Files), "file"), pattern), args.Rule, "fix_file"), nil
	})
}

func (s *server) lintDocument(result solidity.Result, subject, rule, fixTool string) *document {
	doc := &document{title: summary(result.Result, subject)}
	if rule != "" {
		doc.title += ", showing only " + rule
	}
	if fixable := lint.Count(result.Files).Fixable; fixable > 0 {
		doc.title += fmt.Sprintf(". %d fixable with %s", fixable, fixTool)
	}
	doc.title += ". Ran: " + result.Engine + "."
	if result.Slow && !s.advisedBundled.Swap(true) {
		doc.title += "\nThe server's --bundled-solhint flag would run these rules natively, hundreds of times faster."
	}
	doc.overview = ruleTable(result.Files)
	doc.addFindings(result.Result, false)
	return doc
}
