package schedule

import (
	"fmt"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

// maxCost stops a condition, perhaps a stranger's, from keeping the proxy busy.
const maxCost = 100_000

func compileCondition(source string) (func(*proxy.Message) bool, error) {
	env, err := cel.NewEnv(cel.Variable("object", cel.DynType), cel.Variable("response", cel.DynType), cel.OptionalTypes())
	if err != nil {
		return nil, err
	}
	ast, issues := env.Compile(source)
	if issues.Err() != nil {
		return nil, fmt.Errorf("when: %w", issues.Err())
	}
	if kind := ast.OutputType(); kind != cel.BoolType && kind != cel.DynType {
		return nil, fmt.Errorf("when: the condition is of type %s, not true or false", kind)
	}
	program, err := env.Program(ast, cel.CostLimit(maxCost))
	if err != nil {
		return nil, fmt.Errorf("when: %w", err)
	}
	return func(m *proxy.Message) bool {
		variables := map[string]any{"object": lazily(m)}
		if m.Kind == proxy.Response {
			variables = map[string]any{"object": lazily(m.Request), "response": lazily(m)}
		}
		result, _, err := program.Eval(variables)
		return err == nil && result == types.True
	}, nil
}

// lazily decodes a body only if the condition reads it.
func lazily(m *proxy.Message) func() any {
	return func() (object any) {
		_ = json.Unmarshal(m.JSON(), &object)
		return object
	}
}
