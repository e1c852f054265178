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
		for _, contract := range p.All(syntax.Contract) {
			if !isConcreteContract(contract) || slices.ContainsFunc(p.Lineage(contract), p.hasReceive) {
				continue
			}
			for function := range contract.Children(syntax.Item) {
				if function.Has(syntax.Fallback) && !function.Has(syntax.Payable) {
					p.ReportFix(function, "Make the fallback function payable, or add a receive function", p.makePayable(function))
				}
			}
		}
	},
}

func (p *Pass) hasReceive(contract *syntax.Node) bool {
	return slices.ContainsFunc(p.Within(contract, syntax.Function), func(n *syntax.Node) bool { return n.Has(syntax.Receive) })
}

func (p *Pass) makePayable(fallback *syntax.Node) *lint.Fix {
	isOverride := func(n *syntax.Node) bool { return n.Has(syntax.Fallback) && n.Has(syntax.Overrides) }
	switch {
	case fallback.Has(syntax.View | syntax.Pure):
		return lint.NoFix("a view or pure function cannot be payable")
	case isOverride(fallback) || fallback.Has(syntax.Virtual) && slices.ContainsFunc(p.All(syntax.Function), isOverride):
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
