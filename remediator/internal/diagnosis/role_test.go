package diagnosis_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wedge-k8s/wedge/remediator/internal/diagnosis"
)

var update = flag.Bool("update", false, "write deploy/diagnose-role.yaml")

const roleHead = `# Generated from what each diagnosis declares: go test ./remediator/internal/diagnosis -update
#
# Everything that "unwedge scan" and "unwedge why" read by name. It allows no
# write, and no Secrets. Add get and list on your operators' kinds: without
# them, those kinds are listed as not read.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: unwedge-diagnose
rules:
`

func TestTheShippedRoleIsWhatDiagnosesDeclare(t *testing.T) {
	want := roleHead
	for _, right := range diagnosis.Rights() {
		want += fmt.Sprintf("  - apiGroups: [%q]\n    resources: [%s]\n    verbs: [%s]\n", right.APIGroups[0], strings.Join(right.Resources, ", "), strings.Join(right.Verbs, ", "))
	}
	path := filepath.Join("..", "..", "deploy", "diagnose-role.yaml")
	if *update {
		check(t, os.WriteFile(path, []byte(want), 0o644))
	}
	got, err := os.ReadFile(path)
	check(t, err)
	if string(got) != want || strings.Contains(want, "secrets") {
		t.Errorf("%s is out of date, or allows Secrets. It should be:\n%s", path, want)
	}
}
