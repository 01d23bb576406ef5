package render_test

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestWorkflowsPassActionlint(t *testing.T) {
	actionlint, err := exec.LookPath("actionlint")
	if err != nil {
		t.Skip("the GitHub workflows are NOT checked: actionlint is not on the PATH")
	}
	workflows, _ := filepath.Glob("../../../.github/workflows/*.yml")
	if len(workflows) == 0 {
		t.Fatal("no workflows were found")
	}
	if out, err := exec.Command(actionlint, workflows...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
