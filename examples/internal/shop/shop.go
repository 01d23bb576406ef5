// Package shop is a tiny controller with a race, for the examples to test.
//
// An order is a ConfigMap whose state is "new". The controller claims it, and
// then creates its receipt. If anything comes between those two writes, the
// order stays claimed for ever and gets no receipt.
package shop

import (
	"context"
	"flag"
	"fmt"
	"os"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Main runs the controller as a command, and returns its exit status.
func Main(args []string) int {
	flags := flag.NewFlagSet("shop", flag.ExitOnError)
	finishClaimed := flags.Bool("finish-claimed", false, "also look at orders that are claimed already, which mends the race")
	_ = flags.Parse(args) // It exits on an error.
	ctrl.SetLogger(zap.New())
	config, err := ctrl.GetConfig()
	if err == nil {
		err = Run(context.Background(), config, *finishClaimed)
	}
	fmt.Fprintln(os.Stderr, err)
	return 1
}

// Run runs the controller until ctx ends.
func Run(ctx context.Context, config *rest.Config, finishClaimed bool) error {
	manager, err := ctrl.NewManager(config, ctrl.Options{Metrics: server.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	c := manager.GetClient()
	err = ctrl.NewControllerManagedBy(manager).For(&corev1.ConfigMap{}).Complete(reconcile.AsReconciler(c,
		orders{Client: c, finishClaimed: finishClaimed}))
	if err != nil {
		return err
	}
	return manager.Start(ctx)
}

type orders struct {
	client.Client
	finishClaimed bool
}

func (o orders) Reconcile(ctx context.Context, order *corev1.ConfigMap) (ctrl.Result, error) {
	switch state := order.Data["state"]; {
	case state == "new":
		order.Data["state"] = "claimed"
		if err := o.Update(ctx, order); err != nil {
			return ctrl.Result{}, err
		}
	case state != "claimed" || !o.finishClaimed:
		return ctrl.Result{}, nil
	}
	receipt := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: order.Namespace, Name: order.Name + "-receipt"}}
	return ctrl.Result{}, client.IgnoreAlreadyExists(o.Create(ctx, receipt))
}
