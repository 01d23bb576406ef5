package schedule

import (
	"fmt"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/wedge-k8s/wedge/harness/internal/expression"
	"github.com/wedge-k8s/wedge/harness/internal/history"
	"github.com/wedge-k8s/wedge/harness/proxy"
)

// conditionEnv declares the variables of a matcher's condition.
func conditionEnv() (*cel.Env, error) {
	env, err := expression.Env()
	if err != nil {
		return nil, err
	}
	return env.Extend(
		cel.Variable("object", cel.DynType), cel.Variable("response", cel.DynType),
		cel.Variable("oldObject", cel.DynType), cel.Variable("newObject", cel.DynType),
	)
}

// needsHistory reports whether a condition may read more than its own message.
func needsHistory(source string) bool {
	return strings.Contains(source, "oldObject") || strings.Contains(source, "newObject")
}

func compileCondition(env *cel.Env, source string, past *history.History) (func(*proxy.Message) bool, error) {
	program, kind, err := expression.Compile(env, source)
	if err != nil {
		return nil, err
	}
	if kind != cel.BoolType && kind != cel.DynType {
		return nil, fmt.Errorf("the condition is of type %s, not true or false", kind)
	}
	return func(m *proxy.Message) bool {
		variables := map[string]any{}
		if m.Kind == proxy.Response {
			variables["response"] = lazily(m, bodyOf)
			m = m.Request
		}
		variables["object"] = lazily(m, bodyOf)
		variables["oldObject"] = lazily(m, past.Before)
		variables["newObject"] = lazily(m, past.After)
		result, _, err := program.Eval(variables)
		return err == nil && result == types.True
	}, nil
}

func bodyOf(m *proxy.Message) ([]byte, error) { return m.JSON(), nil }

// lazily decodes an object only if the condition reads it. No bytes are null.
func lazily(m *proxy.Message, read func(*proxy.Message) ([]byte, error)) func() any {
	return func() (object any) {
		encoded, err := read(m)
		if err != nil {
			return types.WrapErr(err)
		}
		_ = json.Unmarshal(encoded, &object)
		return object
	}
}
