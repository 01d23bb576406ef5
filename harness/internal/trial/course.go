package trial

import (
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/oracle"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
)

// Course is what a search needs to know of a trial, beside its traffic and its outcome.
type Course struct {
	// Steps holds when each step of the schedule fired.
	Steps []time.Time
	// Waits are those of the workload.
	Waits []stage.Wait
	// WorkloadEnded says that the workload took all its steps. Through is when the victim was first seen through, if it was.
	WorkloadEnded bool
	Through       time.Time
	// Objector is the generic oracle that called the trial stuck, if one did.
	Objector oracle.Generic
	// Replicated names the subjects that can fail over.
	Replicated []string
}

func (t *trial) saveCourse() {
	course := &t.result.Course
	steps := t.stage.Timeline().Steps()
	course.Steps = steps[:min(len(steps), t.result.Fired)]
	course.Waits = t.stage.Waits()
	if t.judge == nil {
		return
	}
	course.Through = t.judge.Through()
	if t.facts.harm == "" {
		course.Objector = t.judge.Objector()
	}
	for _, subject := range t.subjects() {
		if subject.Failover() != nil {
			course.Replicated = append(course.Replicated, subject.Name)
		}
	}
}
