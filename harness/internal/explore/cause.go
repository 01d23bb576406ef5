package explore

import (
	"github.com/wedge-k8s/wedge/harness/internal/explore/idea"
	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
)

// Cause tells apart findings that have the same symptom: by the sort of fault,
// and by where the subjects' work first parts from that of undisturbed trials.
type Cause struct {
	Fault idea.Fault `json:"fault,omitempty"`
	// Lacks is the first write that every undisturbed trial has, and this one does not.
	Lacks string `json:"lacks,omitempty"`
	// Adds, if it lacks none, is its first write that is not usual.
	Adds string `json:"adds,omitempty"`
}

func (s *search) causeOf(a *Attempt, t *trace.Trace) Cause {
	cause := Cause{Fault: a.Fault}
	if lacking := t.Lacks(s.reader.Undisturbed[0]); len(lacking) > 0 {
		cause.Lacks = lacking[0].Signature
	} else if extra := trace.First(t.Moments, s.isUnheardOf); extra != nil {
		cause.Adds = extra.Signature
	}
	return cause
}

func (s *search) isUnheardOf(m *trace.Moment) bool {
	for _, t := range s.reader.Undisturbed {
		if t.Find(m.ID) != nil {
			return false
		}
	}
	return m.IsProgress()
}

// String says where the work parts, or is empty if it does not.
func (c Cause) String() string {
	switch {
	case c.Lacks != "":
		return "The first write that never comes is " + c.Lacks + "."
	case c.Adds != "":
		return "The first write that no undisturbed trial has is " + c.Adds + "."
	}
	return ""
}

// findingWith returns the finding that a symptom of that cause belongs to, or nil. One that needs no schedule explains them all.
func (s *search) findingWith(symptom string, cause Cause) *Finding {
	for _, f := range s.Findings {
		if normalise(f.Symptom) == symptom && (f.Cause == cause || f.Schedule == nil) {
			return f
		}
	}
	return nil
}
