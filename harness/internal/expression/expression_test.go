package expression_test

import (
	"strings"
	"testing"

	"github.com/google/cel-go/cel"
	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness/internal/expression"
)

func evaluate(source string) (any, error) {
	env, err := expression.Env()
	if err != nil {
		return nil, err
	}
	program, _, err := expression.Compile(env, source)
	if err != nil {
		return nil, err
	}
	result, _, err := program.Eval(cel.NoVars())
	if err != nil {
		return nil, err
	}
	return result.Value(), nil
}

func TestFunctions(t *testing.T) {
	const job = `{"status": {"conditions": [{"type": "Failed", "status": "False"}, {"type": "Complete", "status": "True"}]}}`
	for source, want := range map[string]bool{
		`condition(` + job + `, "Complete")`:                 true,
		`condition(` + job + `, "Failed")`:                   false,
		`condition({"status": {}}, "Failed")`:                false,
		`condition(null, "Failed")`:                          false,
		`deleting({"metadata": {"deletionTimestamp": "t"}})`: true,
		`deleting({"metadata": {}}) || deleting(null)`:       false,
		`quantity("1Ki") == 1024.0 && quantity(2) > 1`:       true,
		`"a,b".split(",").exists(i, s, i == 1 && s == "b")`:  true,
	} {
		NewWithT(t).Expect(evaluate(source)).To(Equal(want), source)
	}
}

func TestMistakesAndLimits(t *testing.T) {
	for source, cause := range map[string]string{
		`condition([], "Ready")`: "one object, not a list",
		`quantity("lots")`:       "not an amount",
		`lists.range(1000).all(a, lists.range(1000).all(b, a + b >= 0))`: "cost limit",
		`lists.range(1000000000)`:                                 "size",
		strings.Repeat("(", 300) + "1" + strings.Repeat(")", 300): "recursion",
		strings.Repeat(" ", expression.MaxLength) + "1":           "size",
	} {
		_, err := evaluate(source)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(cause)), "%.80s", source)
	}
}
