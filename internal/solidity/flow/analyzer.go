// Package flow works out what Solidity functions do: the paths through them, what they
// read, write and call on the way, where each value comes from, and who may call them.
//
// It runs a function on symbols instead of numbers. Modifiers, internal calls, libraries and
// assembly are followed where they are used, with the overrides of one contract, so a check counts
// wherever it is written and whatever it is called. The outcome is a Trace.
package flow

import (
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// The limits, which keep the work in proportion to the source.
const (
	// MaxCallDepth is how many calls deep a trace goes.
	MaxCallDepth = 200
	// MaxWork is how many pieces of syntax one trace may run through.
	MaxWork = 500_000
	// A file may take the work of two such traces, and some more for each piece of its own.
	fileWork, workPerNode = 2 * MaxWork, 10
	maxNesting            = 4000
	// maxPureSize is the size of the largest pure function that is followed. Larger ones only calculate.
	maxPureSize = 160
)

// Analyzer traces the functions of one program. Like the program, it serves one goroutine.
type Analyzer struct {
	*sema.Program

	traces    map[*syntax.Node][]*Trace
	shapes    map[*syntax.Node]*shape
	constants map[*syntax.Node]*Value
	numbers   map[string]*Value
	selectors map[*syntax.Node]uint32
	targets   map[[2]*syntax.Node]*syntax.Node
	vars      map[varKey]*Var
	serials   uint64
	// lasting holds the traces that heirs in other files may share, and passing the rest.
	lasting, passing arena
	// allowance is the work that is left for the current file.
	allowance int
	// summarized is the contract that the allowance is for, if it is not for a file.
	summarized *syntax.Node
}

// New makes an analyzer.
func New(program *sema.Program) *Analyzer {
	return &Analyzer{
		Program: program, traces: map[*syntax.Node][]*Trace{}, shapes: map[*syntax.Node]*shape{}, constants: map[*syntax.Node]*Value{},
		numbers: map[string]*Value{}, selectors: map[*syntax.Node]uint32{}, targets: map[[2]*syntax.Node]*syntax.Node{}, vars: map[varKey]*Var{},
	}
}

func (a *Analyzer) serial() uint64 {
	a.serials++
	return mix(a.serials, 0x5bd1e995)
}

// shape is what can be told about a routine, or a block of assembly, without running it.
type shape struct {
	size int
	// acts is true for assembly that does more than calculate.
	acts bool
}

func (a *Analyzer) shapeOf(n *syntax.Node) *shape {
	s := a.shapes[n]
	if s == nil {
		s = &shape{}
		for inner := range n.Walk() {
			s.size++
			s.acts = s.acts || inner.Kind == syntax.YulCall && actsInAssembly(inner.Name) ||
				inner.Kind == syntax.YulName && inner.Role == syntax.Left && inner.End() > inner.NameEnd()
		}
		a.shapes[n] = s
	}
	return s
}

func (a *Analyzer) target(contract, name *syntax.Node) *syntax.Node {
	key := [2]*syntax.Node{contract, name}
	target, known := a.targets[key]
	if !known {
		target = a.Target(contract, name)
		a.targets[key] = target
	}
	return target
}

// Trace runs a function or a modifier as part of contract, which is nil for a free function.
func (a *Analyzer) Trace(contract, routine *syntax.Node) *Trace {
	for _, t := range a.traces[routine] {
		if !slices.ContainsFunc(t.dispatch, func(b binding[*syntax.Node]) bool { return a.target(contract, b.name) != b.value }) {
			return t
		}
	}
	const mostKept = 8
	w := walker{Analyzer: a, arena: &a.passing, contract: contract, trace: &Trace{Routine: routine}, work: min(MaxWork, a.allowance)}
	isInherited := routine.Kind == syntax.Modifier || routine.Has(syntax.Constructor) || sema.IsCallableOutside(routine) && !contract.Has(syntax.Library)
	isKept, budget := isInherited && len(a.traces[routine]) < mostKept, w.work
	if isKept {
		w.arena = &a.lasting
	}
	w.run()
	a.allowance -= budget - w.work
	if isKept && !w.trace.Partial {
		a.traces[routine] = append(a.traces[routine], w.trace)
	}
	return w.trace
}

// walker runs one function.
type walker struct {
	*Analyzer
	path
	arena    *arena
	contract *syntax.Node
	trace    *Trace
	frame    *Frame
	loop     *Loop
	exits    exits
	// rest runs what the current modifier wraps.
	rest func()
	// versions counts the writes to each variable, so that reads between two writes are the same value.
	versions map[*Var]uint64
	// handovers counts the calls during which others may write to any of them.
	handovers uint64
	// memory holds the latest words that assembly stored.
	memory        []word
	work, nesting int
}

type outOfWork struct{}

func (w *walker) spend(work int) {
	if w.work -= work; w.work < 0 || w.nesting > maxNesting {
		panic(outOfWork{})
	}
}

func (w *walker) run() {
	routine := w.trace.Routine
	defer func() {
		switch failure := recover(); failure {
		case nil:
		case outOfWork{}:
			*w.trace = Trace{Routine: routine, Partial: true, reached: w.trace.reached}
		default:
			panic(failure)
		}
	}()
	w.frame = &Frame{Routine: routine}
	w.add(Step{Kind: Start, Node: routine})
	var arguments []*Value
	for parameter := range routine.Children(syntax.Parameter) {
		v := Value{Op: Input, From: FromInput, Node: parameter, Type: w.DeclaredType(parameter)}
		if v.Type.In(syntax.Storage) {
			v = Value{Op: Place, From: FromState, Node: parameter, Var: w.variable(varKey{decl: parameter})}
		}
		arguments = append(arguments, w.fresh(v))
	}
	w.frame, w.rest = nil, func() {}
	result, _ := w.enter(routine, nil, arguments)
	w.frame = &Frame{Routine: routine}
	w.add(Step{Kind: Exit, Node: routine, Value: w.content(result)})
}

// use records that a value matters, though no step holds it.
func (w *walker) use(values ...*Value) {
	for _, v := range values {
		if v.Has(FromCall) {
			w.trace.uses = append(w.trace.uses, v)
		}
	}
}

// unknown stands for code that cannot be read, which was given those values.
func (w *walker) unknown(n *syntax.Node, given ...*Value) *Value {
	v := w.fresh(Value{From: FromUnknown, Args: given})
	w.add(Step{Kind: Unknown, Node: n, Value: v})
	return v
}
