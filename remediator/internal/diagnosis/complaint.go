package diagnosis

import (
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// complaint is what a controller has said of an object that does not go.
type complaint struct {
	// says follows "reports". It is empty if the controller has said nothing.
	says string
	// message is the controller's own text, in full.
	message string
	// sinceDeletion says that the controller has written it since the object was deleted.
	sinceDeletion bool
}

func (w *walk) complaint(o objects.Object) complaint {
	deleted := o.Metadata().Deleted
	if e := w.warning(o, deleted); e != nil {
		return complaint{quote(e.Message), e.Message, true}
	}
	other, ok := o.(*objects.Other)
	if !ok {
		return complaint{}
	}
	var recent, earlier objects.Condition
	for _, c := range other.Conditions {
		// A condition that was already false keeps its time when its message changes.
		switch isRecent := !c.LastTransitionTime.Before(deleted); {
		case isRecent && (c.Message != "" || isFailure(c)) && len(describeCondition(c)) > len(describeCondition(recent)):
			recent = c
		case !isRecent && isFailure(c) && len(c.Message) > len(earlier.Message):
			earlier = c
		}
	}
	switch {
	case recent.Message == "" && other.Message != "":
		return complaint{quote(other.Message), other.Message, false}
	case recent.Type != "":
		return complaint{describeCondition(recent), recent.Message, true}
	case earlier.Type != "":
		return complaint{describeCondition(earlier), earlier.Message, false}
	}
	return complaint{}
}

// isFailure judges a condition of any kind by the usual names of conditions.
func isFailure(c objects.Condition) bool {
	if containsAny(c.Type, "Error", "Fail", "Stalled", "Degraded", "Blocked") {
		return c.Status != "False"
	}
	return c.Status == "False" && !strings.HasPrefix(c.Type, "Not") && containsAny(c.Type, "Ready", "Available", "Synced", "Healthy", "Succeeded", "Detached")
}

func describeCondition(c objects.Condition) string {
	return strings.TrimSuffix(c.Type+"="+c.Status, "=") + telling(c.Reason, c.Message)
}
