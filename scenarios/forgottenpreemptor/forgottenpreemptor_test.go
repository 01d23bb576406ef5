package forgottenpreemptor_test

import (
	"testing"

	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/wedge-k8s/wedge/reports/record"
	"github.com/wedge-k8s/wedge/scenarios/forgottenpreemptor"
	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
)

func TestMain(m *testing.M) { suite.Main(m, forgottenpreemptor.Scenario()) }

func TestForgottenPreemptor(t *testing.T) { suite.Run(t, "forgotten-preemptor") }

var _ = suite.Describe(forgottenpreemptor.Scenario(), func(stuck suite.Evidence) {
	Expect(stuck.Log).To(ContainSubstring("Failed to preempt workloads"))
	var running []string
	for _, job := range suite.Objects[batchv1.Job](stuck, "Job") {
		if !*job.Spec.Suspend {
			running = append(running, job.Name)
		}
	}
	Expect(running).To(ConsistOf("batch", HavePrefix("probe-")), "the urgent Job is overtaken")
}, func(run *suite.Results) {
	ginkgo.It("writes the eviction again when fixed", ginkgo.Label("fixed"), func() {
		var answers []int
		for _, event := range run.Evidence(record.Fixed, record.Clean).Timeline {
			if event.Witness {
				answers = append(answers, event.Status)
			}
		}
		Expect(answers).To(Equal([]int{500, 200}))
	})
})
