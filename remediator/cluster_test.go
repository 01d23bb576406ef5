package remediator_test

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/rogpeppe/go-internal/testscript"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/manifests"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/internal/selfexec"
	"github.com/wedge-k8s/wedge/internal/testbed"
	"github.com/wedge-k8s/wedge/remediator"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// patience bounds every wait. Nothing takes this long unless it is broken.
const patience = 2 * time.Minute

func TestMain(m *testing.M) {
	selfexec.Run(nil)
	main := func() { os.Exit(remediator.Main()) }
	testscript.Main(m, map[string]func(){"unwedge": main, "kubectl-unwedge": main})
}

// TestOnACluster shares one real API server, with no controllers, among its parts.
func TestOnACluster(t *testing.T) {
	b := startBed(t)
	// These two act on all that they find, so they go first, and the first installs the CRDs.
	t.Run("late CRDs", b.testLateCRDs)
	b.installCRDs(t)
	t.Run("controller", b.testController)
	t.Run("cases", b.testCases)
	t.Run("races", b.testRaces)
	t.Run("faults", b.testFaults)
	t.Run("fix", b.testFix)
	t.Run("blindness", b.testBlindness)
	t.Run("chart", b.testChartInstalls)
}

// bed is an API server behind the proxy, with a user for each rule who has its shipped rights and no more.
type bed struct {
	admin  *rest.Config
	client client.Client
	proxy  *proxy.Proxy
	ids    atomic.Int32
}

func startBed(t testing.TB) *bed {
	ctrllog.SetLogger(logr.Discard()) // or it prints a stack to say that none was set
	// Without the held, the API server drops a slice's shared counters.
	cluster := testbed.Start(t, clusters.Spec{DRA: true, FeatureGates: map[string]bool{"DRAPartitionableDevices": true}})
	b := &bed{admin: rest.CopyConfig(cluster.Config())}
	b.admin.QPS, b.admin.WarningHandler = -1, rest.NoWarnings{}
	var err error
	b.client, err = client.New(b.admin, client.Options{})
	check(t, err)
	b.proxy, err = proxy.Start(b.admin)
	check(t, err)
	t.Cleanup(func() { check(t, b.proxy.Close()) })
	for _, rule := range rules.Known() {
		rights, err := remediator.Repairer{}.Rules(rule.Name)
		check(t, err)
		b.grant(t, rule.Name, rights)
	}
	return b
}

func (b *bed) grant(t testing.TB, user string, rights []rbacv1.PolicyRule) {
	meta := metav1.ObjectMeta{GenerateName: user + "-"}
	role := &rbacv1.ClusterRole{ObjectMeta: meta, Rules: rights}
	check(t, b.client.Create(t.Context(), role))
	check(t, b.client.Create(t.Context(), &rbacv1.ClusterRoleBinding{
		ObjectMeta: meta,
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name},
		Subjects:   []rbacv1.Subject{{Kind: "User", Name: user}},
	}))
	b.awaitRight(t, user, authorizationv1.ResourceAttributes{Group: rights[0].APIGroups[0], Resource: rights[0].Resources[0], Verb: rights[0].Verbs[0]})
}

func (b *bed) awaitRight(t testing.TB, user string, right authorizationv1.ResourceAttributes) {
	eventually(t, "the role takes effect", func() bool {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: user, ResourceAttributes: &right}}
		check(t, b.client.Create(t.Context(), review))
		return review.Status.Allowed
	})
}

func (b *bed) installCRDs(t testing.TB) {
	crds, err := manifests.ReadDir(filepath.Join("testdata", "crds.yaml"))
	check(t, err)
	check(t, manifests.Apply(t.Context(), b.admin, crds...))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func await(t testing.TB, held *proxy.Gate) {
	t.Helper()
	select {
	case <-held.Caught():
	case <-time.After(patience):
		t.Fatalf("gave up waiting: %s", held)
	}
}
