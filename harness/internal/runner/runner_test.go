package runner

import (
	"testing"

	"github.com/wedge-k8s/wedge/harness/internal/plan"
)

func TestOnlyPerNodeCasesHoldOthersUp(t *testing.T) {
	plain, perNode := &plan.Case{}, &plan.Case{}
	perNode.Scenario.Subject.PerNode = true
	mixed := []*plan.Case{plain, perNode}
	if wait := handicap(perNode, mixed); wait != 0 {
		t.Errorf("the per-node case waits %s", wait)
	}
	if handicap(plain, mixed) == 0 {
		t.Error("the other case does not wait for it")
	}
	if wait := handicap(plain, []*plan.Case{plain, plain}); wait != 0 {
		t.Errorf("with no per-node case, a case waits %s", wait)
	}
}
