package cli_test

import (
	"context"
	"errors"
	"testing/fstest"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/internal/selfexec"
)

func variant(name, schedule string) harness.Scenario {
	s := toy()
	s.Name = name
	s.Extra = true
	s.Rule = ""
	s.Mitigation = nil
	s.Schedules = fstest.MapFS{s.Schedule + ".yaml": {Data: []byte(schedule)}}
	return s
}

func awaitReceipt(ctx context.Context, t *harness.Trial) (*corev1.ConfigMap, error) {
	receipt := &corev1.ConfigMap{}
	return receipt, t.Until(ctx, "the receipt", func() (bool, error) {
		return true, t.Reader().Get(ctx, client.ObjectKey{Namespace: t.Name(), Name: "receipt"}, receipt)
	})
}

// undoneToy has its receipt when the workload returns, but a delete of it is still held.
func undoneToy() harness.Scenario {
	s := variant("undone", `{version: 1, matchers: {shred: {client: shredder, verb: delete}}, steps: [{hold: shred}, {wait: 1s}, {release: shred}]}`)
	order := s.Workload
	s.Workload = func(ctx context.Context, t *harness.Trial) error {
		if err := order(ctx, t); err != nil {
			return err
		}
		receipt, err := awaitReceipt(ctx, t)
		t.Go(func(ctx context.Context) error { return t.Client("shredder").Delete(ctx, receipt) })
		return err
	}
	s.Oracle.Look = func(ctx context.Context, t *harness.Trial) (harness.Sight, error) {
		sight, err := lookAtToy(ctx, t)
		if !sight.IsThrough() {
			sight = harness.Stuck("the receipt is gone")
		}
		return sight, err
	}
	return s
}

// briefHarmToy has a Secret for a moment, before its order or beside it. The two must never exist at once.
func briefHarmToy() harness.Scenario {
	s := variant("brief-harm", `{version: 1, steps: [{wait: 1ms}]}`)
	overlap := harness.Param[bool]{Name: "overlap"}
	s.Parameters = []harness.Parameter{overlap}
	order := s.Workload
	s.Workload = func(ctx context.Context, t *harness.Trial) error {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: t.Name(), Name: "draft"}}
		user := t.Client("user")
		if overlap.In(t.Values()) {
			return errors.Join(user.Create(ctx, secret), order(ctx, t), user.Delete(ctx, secret))
		}
		return errors.Join(user.Create(ctx, secret), user.Delete(ctx, secret), order(ctx, t))
	}
	s.Oracle.Never = &harness.Invariant{
		Kinds: []schema.GroupKind{{Kind: "ConfigMap"}, {Kind: "Secret"}},
		Check: func(_ *harness.Trial, objects []unstructured.Unstructured) (string, error) {
			kinds := map[string]bool{}
			for _, object := range objects {
				kinds[object.GetKind()] = true
			}
			if len(kinds) > 1 {
				return "a draft exists beside the order", nil
			}
			return "", nil
		},
	}
	return s
}

// pairedToy has a second clerk, who is restarted and then writes the receipt that the first is refused.
func pairedToy() harness.Scenario {
	s := variant("paired", `
version: 1
matchers:
  order: {client: user, verb: create}
  receipt: {client: toy, verb: create}
steps: [{hold: order}, {restart: clerk}, {release: order}, {fail: receipt}]`)
	clerk := subjects.Controller(clusters.Program{Name: "clerk"}, selfexec.Flag("toy"))
	s.Companions = []harness.Companion{{Subject: clerk, Version: clusters.StandIn}}
	s.Oracle.Look = func(ctx context.Context, t *harness.Trial) (harness.Sight, error) {
		sight, err := lookAtToy(ctx, t)
		if !sight.IsThrough() {
			sight = harness.Waiting("there is no receipt yet")
		}
		return sight, err
	}
	return s
}
