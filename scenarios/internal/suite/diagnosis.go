package suite

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/remediator"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Diagnosed declares what unwedge must make of the objects that trials leave:
// no finding in a clean one, and in a stuck one a chain from the victim that
// says cause. victim is a kind and the start of a name, as in "Job/train".
func Diagnosed(victim, cause string) func(*Results) {
	return func(run *Results) {
		ginkgo.It("has no finding in a clean trial", ginkgo.Label(string(record.Fixed)), func(ctx ginkgo.SpecContext) {
			for _, objects := range run.objects(record.Fixed, record.Clean) {
				status, out := unwedge(ctx, objects, "scan")
				Expect(status).To(BeZero(), out)
			}
		})
		ginkgo.It("is explained by unwedge why", ginkgo.Label(string(record.Unfixed)), func(ctx ginkgo.SpecContext) {
			kind, prefix, _ := strings.Cut(victim, "/")
			for _, objects := range run.objects(record.Unfixed, record.Stuck) {
				var list unstructured.UnstructuredList
				Expect(yaml.Unmarshal(objects, &list)).To(Succeed())
				at := slices.IndexFunc(list.Items, func(o unstructured.Unstructured) bool {
					return o.GetKind() == kind && strings.HasPrefix(o.GetName(), prefix)
				})
				Expect(at).NotTo(Equal(-1), "the trial has no %s", victim)
				status, out := unwedge(ctx, objects, "why", kind+"/"+list.Items[at].GetName())
				Expect(status).To(Equal(1), out)
				Expect(out).To(ContainSubstring(cause))
			}
		})
	}
}

// objects returns what each of an arm's kept trials with the outcome left.
func (r Results) objects(arm record.Arm, outcome record.Outcome) [][]byte {
	ginkgo.GinkgoHelper()
	var all [][]byte
	for _, t := range r.Records.Trials {
		if t.Arm == arm && t.Outcome == outcome && t.Kept {
			artifacts, err := r.Records.Artifacts(t.ID)
			Expect(err).NotTo(HaveOccurred())
			all = append(all, artifacts.Objects)
		}
	}
	Expect(all).NotTo(BeEmpty(), "no %s trial was %s", arm, outcome)
	return all
}

// unwedge judges a trial's objects as if they had stayed as they are for years.
func unwedge(ctx context.Context, objects []byte, args ...string) (status int, output string) {
	var out bytes.Buffer
	args = append(args, "-f", "-", "--complete", "--now", "2100-01-01T00:00:00Z", "-o", "json")
	status = remediator.Run(ctx, args, bytes.NewReader(objects), &out, &out)
	return status, out.String()
}
