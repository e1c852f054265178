package rules

import (
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

var payableFallback = &Rule{
	ID:       "payable-fallback",
	Category: bestPractices,
	Summary:  "Make the fallback function payable, or add `receive`, if the contract should accept Ether.",
	Fix:      "Unsafe, since the contract starts to accept Ether. Adds `payable`.",
	Bad:      `contract Vault { fallback() external {} }`,
	Good:     `contract Vault { fallback() external payable {} }`,
	Run: func(p *Pass) {
		receives, anyOverride := map[*syntax.Node]bool{}, false
		for _, function := range p.All(syntax.Function) {
			if function.Has(syntax.Receive) {
				receives[function.Parent] = true
			}
			anyOverride = anyOverride || function.Has(syntax.Fallback) && function.Has(syntax.Overrides)
		}
		for _, function := range p.All(syntax.Function) {
			if function.Has(syntax.Fallback) && !function.Has(syntax.Payable) && isConcreteContract(function.Parent) &&
				!slices.ContainsFunc(p.Lineage(function.Parent), func(contract *syntax.Node) bool { return receives[contract] }) {
				p.ReportFix(function, "Make the fallback function payable, or add a receive function", p.makePayable(function, anyOverride))
			}
		}
	},
}

func (p *Pass) makePayable(fallback *syntax.Node, anyOverride bool) *lint.Fix {
	switch {
	case fallback.Has(syntax.View | syntax.Pure):
		return lint.NoFix("a view or pure function cannot be payable")
	case fallback.Has(syntax.Overrides) || fallback.Has(syntax.Virtual) && anyOverride:
		return lint.NoFix("an override must stay as payable as the function that it overrides")
	}
	// Without a visibility this is "function()", so the third token closes the parameters.
	at := p.TokenAfter(p.TokenAfter(fallback.Start()+1)+1) + 1
	for parameter := range fallback.Children(syntax.Parameter) {
		at = p.TokenAfter(parameter.End()) + 1
	}
	for attribute := range fallback.Children(syntax.Attribute) {
		if attribute.Has(syntax.Visibility) {
			at = attribute.End()
		}
	}
	return lint.UnsafeFix("the contract would start to accept Ether", lint.Edit{Start: at, End: at, Text: " payable"})
}
