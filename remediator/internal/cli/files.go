package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/diagnosis"
	"github.com/wedge-k8s/wedge/remediator/internal/dump"
	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// fileInput is saved objects.
type fileInput struct {
	*objects.Snapshot
	paths  []string
	report *dump.Report
	// vouched says that the files hold the whole cluster, and were all read.
	vouched bool
	// listed has the kinds of which the files hold an object or an empty list.
	listed map[objects.Kind]bool
	kinds  []objects.Kind
	// newest is the latest time at which an object was made or an Event given.
	newest time.Time
}

func (a *app) readFiles(f *scanFlags) *fileInput {
	in := &fileInput{Snapshot: objects.NewSnapshot(nil), paths: f.files, listed: map[objects.Kind]bool{}}
	in.report = dump.ReadAll(f.files, a.in, func(o objects.Object) {
		in.Add(o)
		in.newest = objects.Latest(in.newest, o.Metadata().Created)
		if event, ok := o.(*objects.Event); ok {
			in.newest = objects.Latest(in.newest, event.Last)
		}
	})
	for t := range in.report.Kinds {
		in.listed[objects.KindOf(t.Group, t.Kind)] = true
	}
	for _, unread := range in.report.Unread {
		a.note("%s", unread)
	}
	in.vouched = f.complete && in.report.Whole()
	if in.vouched {
		for _, t := range in.report.Complete() {
			in.MarkComplete(objects.KindOf(t.Group, t.Kind))
		}
	} else if f.complete {
		a.note("--complete does not hold: what seems to be missing may be in the part that was not read")
	}
	in.kinds = in.Snapshot.Kinds()
	return in
}

func (f *fileInput) Kinds(string) []objects.Kind { return f.kinds }

func (f *fileInput) Coverage(kind objects.Kind, _ string) objects.Coverage {
	switch {
	case f.Complete(kind):
		return objects.Whole
	case f.listed[kind]:
		return objects.Partial
	case f.vouched:
		return objects.Vouched
	}
	return objects.Unread
}

func (f *fileInput) Judge(selected []rules.Rule, namespace string, o rules.Options) ([]rules.Finding, []error) {
	return rules.Scan(f.Snapshot, selected, namespace, o), nil
}

func (f *fileInput) names() map[objects.Kind][]string {
	names := map[objects.Kind][]string{}
	for _, kind := range slices.Concat(f.kinds, diagnosis.Reads()) {
		plural, _, _ := strings.Cut(kind.Resource(), ".")
		names[kind] = append(shortNames(kind), plural)
	}
	return names
}

// shortNames are kubectl's, which files do not have a discovery to tell.
func shortNames(kind objects.Kind) []string {
	return strings.Fields(map[objects.Kind]string{
		objects.KindPod: "po", objects.KindNode: "no", objects.KindNamespace: "ns", objects.KindService: "svc",
		objects.KindDeployment: "deploy", objects.KindReplicaSet: "rs", objects.KindStatefulSet: "sts", objects.KindDaemonSet: "ds",
		objects.KindVolumeClaim: "pvc", objects.KindVolume: "pv", objects.KindStorageClass: "sc", objects.KindBudget: "pdb",
		objects.KindDefinition: "crd crds", objects.KindWorkload: "wl kwl", objects.KindClusterQueue: "cq", objects.KindLocalQueue: "lq",
		objects.KindFlavor: "rf flavor", objects.KindProvisioning: "provreq", objects.KindVolcanoGroup: "pg",
		"ConfigMap": "cm", "CronJob.batch": "cj", "Job.batch.volcano.sh": "vcjob vj", "LeaderWorkerSet.leaderworkerset.x-k8s.io": "lws",
	}[kind])
}

func (f *fileInput) problems() []error { return f.report.Problems }

// statusless reports whether an object lacks the part that would show it stuck, as a manifest or a cut-off paste does.
func statusless(o objects.Object) bool {
	m := o.Metadata()
	if m.Deleting() {
		return false
	}
	switch o := o.(type) {
	case *objects.Pod:
		return o.Status.Phase == ""
	case *objects.Node:
		return len(o.Status.Conditions) == 0 && o.Status.Capacity.Empty()
	case *objects.NodeClaim:
		return len(o.Status.Conditions) == 0
	case *objects.VolumeClaim:
		return o.Status.Phase == ""
	case *objects.Claim:
		return o.Status.Allocation == nil && m.UID == "" && m.Created.IsZero()
	case *objects.Other:
		owner := slices.Contains([]objects.Kind{objects.KindJob, objects.KindDeployment, objects.KindStatefulSet, objects.KindDaemonSet}, o.Kind())
		return !o.HasStatus && (owner || m.UID == "" && m.Created.IsZero())
	}
	return len(objects.ConditionsOf(o)) == 0 && m.UID == "" && m.Created.IsZero() && o.Kind() != objects.KindSlice
}

func (f *fileInput) judgeable(namespace string) error {
	total, events := 0, 0
	var cut []objects.Kind
	for _, kind := range f.kinds {
		for _, o := range f.List(kind, namespace) {
			total++
			switch {
			case kind == objects.KindEvent:
				events++
			case !statusless(o):
				return nil
			case !slices.Contains(cut, kind):
				cut = append(cut, kind)
			}
		}
	}
	_, presence := f.Get(objects.KindNamespace, "", namespace)
	empty := !slices.ContainsFunc(f.kinds, func(kind objects.Kind) bool { return f.Count(kind) > 0 })
	switch {
	case presence == objects.Present, empty && (f.report.EmptyLists > 0 || len(f.report.Problems) > 0):
		return nil
	case empty:
		return errors.New("nothing can be judged: the files hold no object of a cluster. Use: kubectl get pods,nodes -A -o yaml")
	case total == 0:
		return fmt.Errorf("nothing in the files is in the namespace %q", namespace)
	case total == events:
		return fmt.Errorf("nothing can be judged from Events alone. Fetch the objects that they are about: %s", strings.Join(diagnosis.GetCommands(f.kindsInEvents()), "; "))
	}
	return fmt.Errorf("nothing can be judged: no object has a status, so these are manifests or were cut off. Use: %s", strings.Join(diagnosis.GetCommands(cut), "; "))
}

func (f *fileInput) kindsInEvents() []objects.Kind {
	kinds := []objects.Kind{objects.KindPod}
	for _, event := range objects.List[*objects.Event](f, "") {
		if kind := (objects.Type{APIVersion: event.About.APIVersion, Kind: event.About.Kind}).Resolve(); event.About.Kind != "" && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func (f *fileInput) describe(e *examined, wanted []objects.Kind) {
	e.Files = f.paths
	e.FileCount = f.report.Files
	e.Complete = f.vouched
	e.Unread = f.report.Unread
	e.partial = !f.report.Whole()
	e.newest = f.newest
	counts := map[objects.Kind]int{}
	var missing []objects.Kind
	for kind := range f.listed {
		counts[kind] = f.Count(kind)
	}
	for _, kind := range f.kinds {
		for _, o := range f.List(kind, e.Namespace) {
			if kind != objects.KindEvent && statusless(o) {
				e.NoStatus.add(named{Kind: kind.Name(), Namespace: o.Metadata().Namespace, Name: o.Metadata().Name})
			}
		}
	}
	for _, kind := range wanted {
		if !f.listed[kind] && kind != objects.KindSecret {
			missing = append(missing, kind)
			e.NotExamined = append(e.NotExamined, gap{kind.Resource(), "not in the files"})
		}
	}
	e.count(counts)
	e.Fetch = diagnosis.GetCommands(missing)
}
