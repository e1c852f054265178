package server

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/solhint-mcp/solhint-mcp/internal/app"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// rootsTimeout is how long a client that offers roots gets to list them.
const rootsTimeout = 5 * time.Second

// projects finds the project that calls work on, and keeps each one open that it has found.
type projects struct {
	options Options

	mu sync.Mutex
	// current is nil before the first call, and after the client's roots have changed.
	current *app.App
	// byDir has the app of Options.Root under "".
	byDir map[string]*app.App
	roots []*workspace.Root
}

// get returns the project of a call from session.
func (p *projects) get(ctx context.Context, session *mcp.ServerSession) *app.App {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current == nil {
		var dirs []string
		if p.options.PreferClientRoots {
			dirs = clientRoots(ctx, session)
		}
		for _, dir := range append(dirs, "") {
			if p.current = p.open(dir); p.current != nil {
				break
			}
		}
	}
	return p.current
}

// open returns nil for a client's root that is no folder.
func (p *projects) open(dir string) *app.App {
	if p.byDir[dir] != nil {
		return p.byDir[dir]
	}
	options, root := p.options.Engines, p.options.Root
	options.OwnTools = Tools
	if dir != "" {
		var err error
		if root, err = workspace.Open(dir); err != nil {
			return nil
		}
		p.roots = append(p.roots, root)
	}
	if root == nil {
		p.byDir[dir] = app.WithoutProject(cmp.Or(p.options.RootErr, errors.New("the server has no project")), options)
	} else {
		p.byDir[dir] = app.New(root, options)
	}
	return p.byDir[dir]
}

// forget makes the next call look for its project anew.
func (p *projects) forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.current = nil
}

func (p *projects) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, project := range p.byDir {
		project.Close()
	}
	for _, root := range p.roots {
		root.Close()
	}
}

// clientRoots lists the folders that the client offers, if it does.
//
//nolint:staticcheck // Roots are deprecated from 2026-07-28 on, and clients of the earlier revisions still offer them.
func clientRoots(ctx context.Context, session *mcp.ServerSession) []string {
	params := session.InitializeParams()
	if params == nil || params.Capabilities == nil || params.Capabilities.RootsV2 == nil {
		return nil
	}
	// The answer serves every later call, so it does not end with this one.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rootsTimeout)
	defer cancel()
	listed, err := session.ListRoots(ctx, nil)
	if err != nil {
		return nil
	}
	var dirs []string
	for _, root := range listed.Roots {
		dirs = append(dirs, folderOf(root.URI))
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return !filepath.IsAbs(dir) })
}

// folderOf is the path in a file URI of this machine, or "".
func folderOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" && parsed.Host != "localhost" {
		return ""
	}
	if withDrive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(withDrive) != "" {
		return filepath.FromSlash(withDrive)
	}
	return filepath.FromSlash(parsed.Path)
}
