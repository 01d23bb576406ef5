package subjects

import (
	"context"
	"errors"
	"fmt"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/election"
	"github.com/wedge-k8s/wedge/clusters/internal/webhooks"
)

// installation is a description on its way into one site.
type installation struct {
	Description
	site    clusters.Site
	objects []*unstructured.Unstructured
	// canIsolate says why this machine has no network namespaces. Only a description with Isolate needs it.
	canIsolate func() error
	// working, if set, blocks until the leader has been seen to work.
	working func(context.Context) error

	// install sets the rest.
	admin    client.Client
	webhooks webhooks.Set
	// certificate holds the text of tls.crt, tls.key and ca.crt.
	certificate map[string]string
}

// install prepares the cluster and the replicas, and starts nothing.
func install(ctx context.Context, in installation) (clusters.Instance, error) {
	i := &instance{name: in.Name, working: in.working}
	if err := in.prepare(ctx, i); err != nil {
		return nil, errors.Join(fmt.Errorf("installing %s: %w", in.Name, err), i.Close())
	}
	if len(i.replicas) > 1 {
		return replicated{i}, nil
	}
	return i, nil
}

func (in *installation) prepare(ctx context.Context, i *instance) (err error) {
	in.admin, err = newAdmin(in.site.Cluster.Config())
	if err != nil {
		return err
	}
	in.webhooks, err = webhooks.Find(in.objects, "wedge-"+in.Name)
	if err != nil {
		return err
	}
	if err := in.makeCertificate(); err != nil {
		return err
	}
	i.election = &election.Election{Admin: in.admin, Lease: in.lease()}
	for index := range in.replicas() {
		r := newReplica(in, index)
		i.replicas = append(i.replicas, r)
		if err := r.prepare(); err != nil {
			return err
		}
		if in.needsMachine() {
			i.election.Hostnames = append(i.election.Hostnames, r.hostname)
		}
	}
	if len(in.webhooks) == 0 {
		return in.apply(ctx, in.objects)
	}
	port, err := i.openWebhookPort()
	if err != nil {
		return err
	}
	if err := in.site.Cluster.Expose(ctx, port); err != nil {
		return err
	}
	return in.apply(ctx, in.webhooks.Redirect(in.objects, port, []byte(in.certificate[authorityFile])))
}

func newAdmin(config *rest.Config) (client.Client, error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), coordinationv1.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	config = rest.CopyConfig(config)
	config.WarningHandler = rest.NoWarnings{}
	return client.New(config, client.Options{Scheme: scheme})
}
