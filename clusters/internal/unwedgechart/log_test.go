package unwedgechart

import (
	"slices"
	"testing"
)

func TestRepairsAreOnlyWhatWasWritten(t *testing.T) {
	const log = `time=t level=INFO msg=leading repairing=[ghost-pod] interval=20s
time=t level=INFO msg=repaired rule=ghost-pod object="Pod a/b" confidence=confirmed evidence="[x]" remedy="Delete the \"failed\" pod." detail="" backup=/b
time=t level=WARN msg=unverified rule=ghost-pod object=Pod/c confidence=confirmed evidence="[x]" remedy=Delete. detail="not seen to go" backup=/c
time=t level=WARN msg=failed rule=ghost-pod object=Pod/d confidence=confirmed evidence="[msg=repaired]" remedy=Delete. detail=refused backup=""
time=t level=INFO msg=reported rule=ghost-pod object=Pod/e confidence=confirmed evidence="[x]" remedy=Delete. detail="" backup=""
`
	if got, want := Repairs(log), []string{`Pod a/b: Delete the "failed" pod.`, "Pod/c: Delete."}; !slices.Equal(got, want) {
		t.Errorf("the repairs are %q, not %q", got, want)
	}
}
