package rules

import (
	"fmt"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

var serviceNamesEndWith = &Rule{
	ID: "SERVICE_NAMES_END_WITH", category: namingCategory,
	summary: "End service names with the text that the config chooses.",
	notes:   "Without `text` every name passes. The examples are for `Service`.",
	Options: []Option{{"text", "the ending", func(s *Settings, value any) error { return setText(&s.serviceSuffix, value) }}},
	bad:     "service Orders {\n}",
	good:    "service OrderService {\n}",
	run: func(p *pass) {
		for n := range p.All(syntax.Service) {
			if suffix := p.settings.serviceSuffix; !strings.HasSuffix(n.Name.Text, suffix) {
				p.report(n, fmt.Sprintf("The service %q does not end with %q.", n.Name.Text, suffix), nil)
			}
		}
	},
}
