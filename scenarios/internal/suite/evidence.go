package suite

import (
	"slices"

	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/reports/record"
)

// Evidence is what a trial left.
type Evidence struct {
	// Name is the trial's name, which its objects bear.
	Name     string
	Objects  []unstructured.Unstructured
	Log      string
	Timeline []record.Event
}

// Evidence returns that of an arm's first trial with the outcome.
func (r Results) Evidence(arm record.Arm, outcome record.Outcome) Evidence {
	ginkgo.GinkgoHelper()
	at := slices.IndexFunc(r.Records.Trials, func(t record.Trial) bool { return t.Arm == arm && t.Outcome == outcome && t.Kept })
	Expect(at).NotTo(Equal(-1), "no %s trial was %s", arm, outcome)
	artifacts, err := r.Records.Artifacts(r.Records.Trials[at].ID)
	Expect(err).NotTo(HaveOccurred())
	var list unstructured.UnstructuredList
	Expect(yaml.Unmarshal(artifacts.Objects, &list)).To(Succeed())
	return Evidence{Name: artifacts.Name, Objects: list.Items, Log: string(artifacts.Log), Timeline: artifacts.Timeline}
}

// Objects returns the objects of a kind, as the caller's type.
func Objects[T any](e Evidence, kind string) []T {
	ginkgo.GinkgoHelper()
	var found []T
	for _, object := range e.Objects {
		if object.GetKind() == kind {
			var typed T
			Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed)).To(Succeed())
			found = append(found, typed)
		}
	}
	return found
}
