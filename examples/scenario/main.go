// Command scenario is wedge's whole command line, for a scenario of your own.
//
//	go build -o bin/shop ./shop && go run ./scenario run
package main

import (
	"context"
	"embed"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/cli"
)

//go:embed *.yaml
var schedules embed.FS

const order = `
apiVersion: v1
kind: ConfigMap
metadata: {name: order}
data: {state: new}
`

func main() {
	os.Exit(cli.App{Scenarios: []harness.Scenario{{
		Name:       "lost-receipt",
		Summary:    "an order is claimed and never gets its receipt",
		Victim:     "the receipt",
		Subject:    subjects.Controller(clusters.Program{Name: "shop"}),
		Unfixed:    "./bin/shop",
		Mitigation: &harness.Mitigation{Description: "finish claimed orders", SubjectArgs: []string{"--finish-claimed"}},
		Workload:   func(ctx context.Context, t *harness.Trial) error { return t.Create(ctx, order, nil) },
		Schedules:  schedules,
		Schedule:   "failed-write",
		Oracle: harness.Oracle{
			Look: look, Settle: 2 * time.Second, Deadline: 30 * time.Second,
			WhyFinal: "the controller retries within milliseconds, and then skips the claimed order",
		},
	}}}.Main())
}

func look(ctx context.Context, t *harness.Trial) (harness.Sight, error) {
	var found corev1.ConfigMap
	err := t.Reader().Get(ctx, client.ObjectKey{Namespace: t.Name(), Name: "order-receipt"}, &found)
	if !apierrors.IsNotFound(err) {
		return harness.Through("the order has its receipt"), err
	}
	err = t.Reader().Get(ctx, client.ObjectKey{Namespace: t.Name(), Name: "order"}, &found)
	if found.Data["state"] == "claimed" {
		return harness.Stuck("the order is claimed, and has no receipt"), err
	}
	return harness.Waiting("the order is not claimed yet"), err
}
