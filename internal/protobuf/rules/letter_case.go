package rules

import (
	"fmt"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

// The rules about the letter case of a declaration's name.

const (
	safeRename = "Renames it and every use in the project."
	grpcRename = "Renames it. Unsafe: the gRPC path changes."
)

var messageNamesUpperCamelCase = &Rule{
	ID: "MESSAGE_NAMES_UPPER_CAMEL_CASE", Default: true, category: namingCategory,
	summary: "Name messages in UpperCamelCase.",
	notes:   "A name passes if it starts with a capital and has no underscore, so `HTTPCode` does.",
	fix:     safeRename,
	bad:     "message order_line {\n}",
	good:    "message OrderLine {\n}",
	names:   &naming{[]syntax.Kind{syntax.Message}, wantUpperCamel, notUpperCamel},
}

var enumNamesUpperCamelCase = &Rule{
	ID: "ENUM_NAMES_UPPER_CAMEL_CASE", Default: true, category: namingCategory,
	summary: "Name enums in UpperCamelCase.",
	fix:     safeRename,
	bad:     "enum order_state {\n  ORDER_STATE_UNSPECIFIED = 0;\n}",
	good:    "enum OrderState {\n  ORDER_STATE_UNSPECIFIED = 0;\n}",
	names:   &naming{[]syntax.Kind{syntax.Enum}, wantUpperCamel, notUpperCamel},
}

var serviceNamesUpperCamelCase = &Rule{
	ID: "SERVICE_NAMES_UPPER_CAMEL_CASE", Default: true, category: namingCategory,
	summary: "Name services in UpperCamelCase.",
	fix:     grpcRename,
	bad:     "service order_service {\n}",
	good:    "service OrderService {\n}",
	names:   &naming{[]syntax.Kind{syntax.Service}, wantUpperCamel, notUpperCamel},
}

var rpcNamesUpperCamelCase = &Rule{
	ID: "RPC_NAMES_UPPER_CAMEL_CASE", Default: true, category: namingCategory,
	summary: "Name rpcs in UpperCamelCase.",
	fix:     grpcRename,
	bad:     "service Orders {\n  rpc get_order(Query) returns (Order);\n}",
	good:    "service Orders {\n  rpc GetOrder(Query) returns (Order);\n}",
	names:   &naming{[]syntax.Kind{syntax.RPC}, wantUpperCamel, notUpperCamel},
}

const notUpperCamel = "is not UpperCamelCase"

func wantUpperCamel(_ *pass, _ *syntax.Node, name string) string {
	if isUpperCamel(name) {
		return name
	}
	return upperCamel(name)
}

var fieldNamesLowerSnakeCase = &Rule{
	ID: "FIELD_NAMES_LOWER_SNAKE_CASE", Default: true, category: namingCategory,
	summary: "Name fields in lower_snake_case.",
	fix: "Renames it and every use in options. Safe if the JSON name stays the same, as it does for `itemName` " +
		"or with `json_name`; otherwise unsafe.",
	bad:  "message Order {\n  string itemName = 1;\n}",
	good: "message Order {\n  string item_name = 1;\n}",
	names: &naming{
		kinds:   []syntax.Kind{syntax.Field, syntax.MapField},
		problem: "is not lower_snake_case",
		want: func(_ *pass, _ *syntax.Node, name string) string {
			if isLowerSnake(name) {
				return name
			}
			return lowerSnake(name)
		},
	},
}

var packageNameLowerCase = &Rule{
	ID: "PACKAGE_NAME_LOWER_CASE", Default: true, category: namingCategory,
	summary: "Use no capital letters in the package name.",
	fix:     "Renames the package in every file that declares or uses it. Unsafe: gRPC paths and type URLs change.",
	bad:     "package Shop.Orders;",
	good:    "package shop.orders;",
	names: &naming{
		kinds:   []syntax.Kind{syntax.Package},
		problem: "has capital letters",
		want:    func(_ *pass, _ *syntax.Node, name string) string { return strings.ToLower(name) },
	},
}

var rpcNamesCase = &Rule{
	ID: "RPC_NAMES_CASE", category: namingCategory,
	summary: "Name rpcs in the convention that the config chooses.",
	notes: "Turn RPC_NAMES_UPPER_CAMEL_CASE off when you use this. Without `convention` every name passes. " +
		"The examples are for `lower_camel_case`.",
	Options: []Option{{"convention", "`lower_camel_case`, `upper_snake_case` or `lower_snake_case`", func(s *Settings, value any) error {
		return setChoice(&s.rpcConvention, value, "lower_camel_case", "upper_snake_case", "lower_snake_case")
	}}},
	bad:  "service Orders {\n  rpc GetOrder(Query) returns (Order);\n}",
	good: "service Orders {\n  rpc getOrder(Query) returns (Order);\n}",
	run: func(p *pass) {
		follows := map[string]func(string) bool{
			"lower_camel_case": isLowerCamel, "upper_snake_case": isUpperSnake, "lower_snake_case": isLowerSnake,
		}[p.settings.rpcConvention]
		for n := range p.All(syntax.RPC) {
			if follows != nil && !follows(n.Name.Text) {
				p.report(n, fmt.Sprintf("The rpc %q is not in %s.", n.Name.Text, p.settings.rpcConvention), nil)
			}
		}
	},
}
