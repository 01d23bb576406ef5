package diagnosis

import (
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func overdueDeletion() Diagnosis {
	return Diagnosis{
		Name:  "overdue-deletion",
		Title: "Object was deleted, and does not go",
		Finds: "An object of any kind that is still there after its deletion: its finalizers, whose they are, and what each waits for.",
		LeftAlone: []string{
			"a deletion that waits only for pods in their grace period",
			"a drain that Karpenter will force at a time still to come",
		},
		Reads: slices.Concat(finalizerReads(), []objects.Kind{objects.KindNamespace}),
		explain: func(w *walk, o objects.Object) *Step {
			m := o.Metadata()
			if !m.Deleting() {
				return nil
			}
			s := w.fault(o, m.Deleted, prompt, "has been deleting for %s", w.age(m.Deleted))
			if namespace, ok := o.(*objects.Namespace); ok && (len(namespace.Spec.Finalizers) > 0 || len(m.Finalizers) == 0) {
				w.followContents(s, namespace)
			}
			w.followFinalizers(s, o)
			return s.allowAsLongAsNext()
		},
	}
}

// followFinalizers says who holds a deleted object, and adds what they wait for.
func (w *walk) followFinalizers(s *Step, o objects.Object) {
	m := o.Metadata()
	if len(m.Finalizers) == 0 {
		if o.Kind() != objects.KindNamespace {
			s.adds(", though it has no finalizer").suspect().do("Delete it again: %s", kubectl("delete", o))
		}
		return
	}
	var names []string
	var holders []finalizer
	for _, name := range m.Finalizers {
		f := finalizerOf(o, name)
		holders = append(holders, f)
		names = append(names, name+" ("+f.owner+")")
	}
	s.adds(", held by %s", strings.Join(names, " and "))

	for _, f := range holders {
		if f.follow != nil {
			f.follow(w, s, o)
		}
	}
	if len(s.next) == 0 && !s.proven && !followPause(s, o) {
		w.followController(s, o, holders)
	}
	if s.warning == "" {
		s.dont("remove the finalizer while its controller may still act: what it stands for, perhaps outside the cluster, is then never cleaned up.")
	}
}

// followController looks for why a finalizer stays when nothing is known to hold it.
func (w *walk) followController(s *Step, o objects.Object, holders []finalizer) {
	m := o.Metadata()
	complaint := w.complaint(o)
	if complaint.says != "" {
		s.adds(", and reports %s", complaint.says).because(w.causeIn(complaint.message))
	}
	if len(s.next) == 0 && o.Kind() != objects.KindPod && o.Kind() != objects.KindNode {
		// Most controllers delete what an object owns before they let it go.
		for _, dependent := range w.dependents(o) {
			if dependent.Metadata().Deleting() {
				s.because(w.explain(dependent))
			}
		}
	}
	if machine, ok := o.(*objects.Other); ok && machine.Node != "" {
		// Cluster API drains a Machine's node first.
		if node, presence := objects.Get[*objects.Node](w, "", machine.Node); presence == objects.Present {
			s.because(w.drainBlockers(node)...)
		}
	}
	if len(s.next) == 0 {
		s.because(w.deadWebhookFor(o.Kind(), m.Namespace, m.Labels, "UPDATE"))
	}
	if len(s.next) > 0 {
		return
	}
	s.suspect()
	if s.advice == "" && complaint.sinceDeletion {
		s.do("Its controller has seen the deletion. Mend what it reports, and it lets the object go by itself. Its log and the Events say more: %s", kubectl("describe", o))
	}
	if s.advice == "" {
		s.do("Check that the controller behind the finalizer is installed and running, and search its log for this object's name. " +
			"If it was uninstalled, install it again until the object has gone, or do its clean-up by hand before you remove its finalizer.")
	}
	for _, f := range holders {
		if stopped := w.stoppedController(f.words); stopped != nil {
			s.guessed = true
			s.because(stopped)
			return
		}
	}
}
