package fact_test

import (
	"fmt"
	"testing"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/wedge-k8s/wedge/harness/internal/expression"
	"github.com/wedge-k8s/wedge/harness/internal/fact"
)

const (
	before = `{"metadata":{"name":"a","resourceVersion":"1","finalizers":["example.com/hold"],"labels":{"example.com/in":"x"}},
		"subsets":[{"addresses":[{"ip":"192.0.2.1"}]}],"spec":{"suspend":true,"in":{"namespace":3},"taints":[{"key":"example.com/gone"}]},
		"status":{"phase":"Pending","checks":[{"name":"t123","state":"Pending"}],"conditions":[{"type":"Ready","status":"False"}]}}`
	after = `{"metadata":{"name":"a","resourceVersion":"2","deletionTimestamp":"2026-01-02T03:04:05Z"},
		"subsets":[{"notReadyAddresses":[{"ip":"192.0.2.1"}]}],"spec":{"suspend":false},"data":{"state":"claimed"},
		"status":{"phase":"Running","since":"2026-01-02T03:04:05Z","message":"it runs now","empty":null,
		"checks":[{"name":"t123","state":"Retry"}],"conditions":[{"type":"Ready","status":"True"}]}}`
)

func changes() []fact.Change {
	return fact.Changes(fact.OfJSON([]byte(before)), fact.OfJSON([]byte(after)))
}

func TestTheMostTellingChangeComesFirst(t *testing.T) {
	g := NewWithT(t)
	g.Expect(fmt.Sprint(changes()[:4])).To(Equal("[being deleted Ready=True phase=Running checks.state=Retry]"))
	all := fmt.Sprint(changes())
	g.Expect(all).To(And(ContainSubstring("no longer finalizers has example.com/hold"), ContainSubstring("state=claimed"), ContainSubstring("subsets.notReadyAddresses is set")))
	g.Expect(all).NotTo(Or(ContainSubstring("2026"), ContainSubstring("runs"), ContainSubstring("t123"), ContainSubstring("resourceVersion")))
}

func TestAChangesConditionSelectsThatChangeAlone(t *testing.T) {
	g := NewWithT(t)
	env, err := expression.Env()
	g.Expect(err).NotTo(HaveOccurred())
	env, err = env.Extend(cel.Variable("oldObject", cel.DynType), cel.Variable("newObject", cel.DynType))
	g.Expect(err).NotTo(HaveOccurred())
	var from, to any
	g.Expect(json.Unmarshal([]byte(before), &from)).To(Succeed())
	g.Expect(json.Unmarshal([]byte(after), &to)).To(Succeed())
	for _, change := range changes() {
		program, _, err := expression.Compile(env, change.When())
		g.Expect(err).NotTo(HaveOccurred(), change.When())
		holds := func(oldObject, newObject any) bool {
			result, _, err := program.Eval(map[string]any{"oldObject": oldObject, "newObject": newObject})
			g.Expect(err).NotTo(HaveOccurred(), change.When())
			return result == types.True
		}
		g.Expect([]bool{holds(from, to), holds(to, from), holds(from, from), holds(to, to)}).To(Equal([]bool{true, false, false, false}), change.When())
	}
}
