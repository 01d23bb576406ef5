// Package expression is the CEL that schedules and scenario files share: its
// functions and its limits. Each caller adds its own variables, and decides
// what a failed evaluation means.
package expression

import (
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/ext"
)

// An expression may be a stranger's, so each is bounded.
const (
	// MaxLength is in characters, and MaxDepth in levels of nesting.
	MaxLength = 100_000
	MaxDepth  = 250
	// MaxCost bounds one evaluation, in CEL's units of about one operation each.
	MaxCost = 100_000
)

var base = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(
		cel.ParserExpressionSizeLimit(MaxLength),
		cel.ParserRecursionLimit(MaxDepth),
		cel.OptionalTypes(),
		cel.CrossTypeNumericComparisons(true),
		ext.Strings(),
		ext.Lists(ext.ListsMaxRangeSize(MaxCost)),
		ext.Math(),
		ext.TwoVarComprehensions(),
		cel.Function("condition", cel.Overload("condition_dyn_string", []*cel.Type{cel.DynType, cel.StringType}, cel.BoolType, cel.BinaryBinding(condition))),
		cel.Function("deleting", cel.Overload("deleting_dyn", []*cel.Type{cel.DynType}, cel.BoolType, cel.UnaryBinding(deleting))),
		cel.Function("quantity", cel.Overload("quantity_dyn", []*cel.Type{cel.DynType}, cel.DoubleType, cel.UnaryBinding(quantity))),
	)
})

// Env returns the shared environment, which has no variables. Add them with its Extend.
func Env() (*cel.Env, error) { return base() }

// Compile returns an expression's program, whose cost is limited, and its type.
func Compile(env *cel.Env, source string) (cel.Program, *cel.Type, error) {
	ast, issues := env.Compile(source)
	if err := issues.Err(); err != nil {
		return nil, nil, err
	}
	program, err := env.Program(ast, cel.CostLimit(MaxCost))
	return program, ast.OutputType(), err
}
