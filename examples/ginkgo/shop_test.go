// An ordinary envtest suite. The lines marked "wedge" make it a deterministic test of a race.
package ginkgo_test

import (
	"context"
	"os"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/wedge-k8s/wedge/examples/internal/shop"
	"github.com/wedge-k8s/wedge/harness/proxy"           // wedge
	"github.com/wedge-k8s/wedge/harness/proxy/proxytest" // wedge
)

func TestShop(t *testing.T) {
	if os.Getenv("KUBEBUILDER_ASSETS") == "" {
		t.Skip("KUBEBUILDER_ASSETS is not set; the tests of the folder above run this one with it")
	}
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	RunSpecs(t, "shop")
}

var _ = It("writes no receipt for an order that is cancelled while it is being claimed", func(ctx context.Context) {
	environment := &envtest.Environment{UseExistingCluster: new(false), ControlPlaneStartTimeout: 3 * time.Minute}
	config, err := environment.Start()
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(environment.Stop)
	user, err := client.New(config, client.Options{})
	Expect(err).NotTo(HaveOccurred())

	config, tap := proxytest.Wrap(GinkgoT(), config)                       // wedge
	claim := tap.Hold(proxy.Match{Verb: "update", Resource: "configmaps"}) // wedge
	go func() { _ = shop.Run(ctx, config, false) }()

	order := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "order"}, Data: map[string]string{"state": "new"}}
	Expect(user.Create(ctx, order)).To(Succeed())
	Eventually(claim).Should(proxytest.HaveCaught()) // wedge
	order.Data["state"] = "cancelled"
	Expect(user.Update(ctx, order)).To(Succeed())
	claim.Release()                                         // wedge
	Eventually(claim).Should(proxytest.BeAnsweredWith(409)) // wedge

	Consistently(func() error {
		return user.Get(ctx, client.ObjectKey{Namespace: "default", Name: "order-receipt"}, &corev1.ConfigMap{})
	}).Should(MatchError(ContainSubstring("not found")))
})
