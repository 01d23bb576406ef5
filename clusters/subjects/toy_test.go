package subjects

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/wedge-k8s/wedge/clusters/internal/certs"
)

// runToy is a controller as kubebuilder makes them. Its webhook refuses every object, and says what the toy was started with.
func runToy(args []string) int {
	if err := toy(context.Background(), args); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func toy(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("toy", flag.ExitOnError)
	config := flags.String("config", "", "")
	port := flags.Int("webhook-port", 9443, "")
	health := flags.String("health", "127.0.0.1:8081", "")
	elect := flags.Bool("leader-elect", false, "")
	ownSecret := flags.String("own-secret", "", "")
	_ = flags.Parse(args)
	text, err := os.ReadFile(*config)
	if err != nil {
		return err
	}
	server := webhook.NewServer(webhook.Options{Host: "127.0.0.1", Port: *port})
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		WebhookServer: server, HealthProbeBindAddress: *health, Metrics: metrics.Options{BindAddress: "0"},
		LeaderElection: *elect, LeaderElectionID: "toy", RetryPeriod: new(200 * time.Millisecond),
	})
	if err != nil {
		return err
	}
	if *ownSecret != "" {
		if err := makeOwnCertificate(ctx, *ownSecret); err != nil {
			return err
		}
	}
	network, _ := os.Readlink("/proc/self/ns/net")
	refusal := fmt.Sprintf("config=%s greeting=%s network=%s", text, os.Getenv("GREETING"), network)
	// Like Kueue, it reports ready once it listens, and only later serves its path.
	err = manager.AddReadyzCheck("webhooks", server.StartedChecker())
	if err != nil {
		return err
	}
	time.AfterFunc(500*time.Millisecond, func() {
		server.Register("/validate", &admission.Webhook{Handler: admission.HandlerFunc(func(context.Context, admission.Request) admission.Response {
			return admission.Denied(refusal)
		})})
	})
	manager.GetWebhookServer()
	return manager.Start(ctx)
}

// makeOwnCertificate does as cert-controller: it fills its Secret, waits to see it mounted, and sets the caBundle.
func makeOwnCertificate(ctx context.Context, name string) error {
	api, err := client.New(ctrl.GetConfigOrDie(), client.Options{})
	if err != nil {
		return err
	}
	var secret corev1.Secret
	if err := api.Get(ctx, client.ObjectKey{Namespace: "toy-system", Name: name}, &secret); err != nil || len(secret.Data) > 0 {
		return err
	}
	authority, err := certs.NewAuthority("a name that nobody could guess")
	if err != nil {
		return err
	}
	pair, err := authority.Server("toy-webhooks.toy-system.svc")
	if err != nil {
		return err
	}
	secret.Data = map[string][]byte{"tls.crt": pair.Cert, "tls.key": pair.Key}
	if err := api.Update(ctx, &secret); err != nil {
		return err
	}
	var configuration admissionv1.ValidatingWebhookConfiguration
	if err := api.Get(ctx, client.ObjectKey{Name: "toy-validation"}, &configuration); err != nil {
		return err
	}
	configuration.Webhooks[0].ClientConfig.CABundle = authority.Cert
	if err := api.Update(ctx, &configuration); err != nil {
		return err
	}
	return wait.PollUntilContextCancel(ctx, 10*time.Millisecond, true, func(context.Context) (bool, error) {
		_, err := os.Stat(filepath.Join(machineCertDir, "tls.crt"))
		return err == nil, nil
	})
}
