package diagnosis

import (
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// followPause reports whether a deleted object's controller has been told to leave it alone, and says so in its step.
func followPause(s *Step, o objects.Object) bool {
	sign := pauseOf(o)
	if sign == "" {
		return false
	}
	s.adds("; it is paused by %s, so its controller may be leaving the deletion alone", sign).suspect()
	s.do("Ask who paused it. If the deletion is meant, end the pause, and its controller cleans up.")
	s.dont("end the pause during a migration such as clusterctl move, or remove the finalizer: the first deletes what the object stands for, and the second leaks it.")
	return true
}

// pauseOf returns what pauses the reconciliation of a custom resource, or "".
func pauseOf(o objects.Object) string {
	other, ok := o.(*objects.Other)
	if !ok || !strings.Contains(o.Kind().Group(), ".") {
		return ""
	}
	if other.Paused {
		return "spec.paused"
	}
	for key, value := range other.Annotations.All() {
		_, name, _ := strings.Cut(key, "/")
		if (name == "paused" || name == "pause-reconciliation") && value != "false" {
			return "the annotation " + key
		}
	}
	if c := other.Conditions.Get("Paused"); c.Status == "True" {
		return "the condition " + describeCondition(c)
	}
	return ""
}

// followMachineHooks follows Cluster API's finalizer on a Machine, whose deletion stops at each hook that an annotation sets.
func followMachineHooks(_ *walk, s *Step, machine *objects.Other) {
	s.dont("remove the Machine's finalizer: its server would run on with nothing to track it, and a control plane's would stay a member of etcd.")
	deleting := machine.Conditions.Get("Deleting").Reason
	// The pre-terminate hooks wait for the drain, and a control plane's Machine always has one.
	drained := deleting == "WaitingForPreTerminateHook" || machine.Conditions.False("PreTerminateDeleteHookSucceeded")
	var hooks []string
	for key := range machine.Annotations.All() {
		if strings.HasPrefix(key, "pre-drain.delete.hook.") || drained && strings.HasPrefix(key, "pre-terminate.delete.hook.") {
			hooks = append(hooks, key)
		}
	}
	if len(hooks) == 0 || pauseOf(machine) != "" {
		return
	}
	s.proven = true
	s.adds("; it waits for the hook %s", strings.Join(hooks, " and "))
	s.do("Read the log of the controller that set the hook: it removes that annotation once its work is done. Remove it by hand only after doing that work yourself.")
}
