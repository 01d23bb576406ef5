package cli_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/internal/selfexec"
)

// toy is a scenario whose trials take a second, with a subject that misbehaves on request.
// The subject answers each "order" with a "receipt", and tries only once.
func toy() harness.Scenario {
	size := harness.Param[int]{Name: "size", Default: 1, Draw: func(r *rand.Rand) int { return r.IntN(1000) }}
	subject := subjects.Controller(clusters.Program{Name: "toy"}, selfexec.Flag("toy"))
	subject.Helpers = map[string]func([]string) int{"toy": toySubject}
	return harness.Scenario{
		Name: "toy", Summary: "an order gets no receipt", Victim: "the receipt", Rule: "receipt",
		Unfixed: clusters.StandIn, Mitigation: &harness.Mitigation{Description: "retry", SubjectArgs: []string{"--retry"}},
		Subject:    subject,
		Parameters: []harness.Parameter{size},
		Workload: func(ctx context.Context, t *harness.Trial) error {
			return t.Create(ctx, "{apiVersion: v1, kind: ConfigMap, metadata: {name: order}, data: {size: '{{.}}'}}", size.In(t.Values()))
		},
		Schedule: "fail",
		Schedules: fstest.MapFS{"fail.yaml": {Data: []byte(
			"{version: 1, name: fail, matchers: {receipt: {client: toy, verb: create}}, steps: [{fail: receipt}]}")}},
		Oracle: harness.Oracle{Look: lookAtToy, Settle: 100 * time.Millisecond, Deadline: 15 * time.Second, WhyFinal: "it has said that it gave up"},
	}
}

func lookAtToy(ctx context.Context, t *harness.Trial) (harness.Sight, error) {
	if err := t.Reader().Get(ctx, client.ObjectKey{Namespace: t.Name(), Name: "receipt"}, &corev1.ConfigMap{}); !apierrors.IsNotFound(err) {
		return harness.Through("there is a receipt"), err
	}
	if strings.Contains(string(t.Log()), "gave up on "+t.Name()) {
		return harness.Stuck("the subject gave up"), nil
	}
	return harness.Waiting("there is no receipt yet"), nil
}

func toySubject(args []string) int {
	if slices.Contains(args, "--exit-at-once") {
		fmt.Println("cannot read my licence")
		return 1
	}
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		panic(err)
	}
	config.QPS = -1
	core := kubernetes.NewForConfigOrDie(config).CoreV1()
	ctx := context.Background()
	orders, err := core.ConfigMaps("").Watch(ctx, metav1.ListOptions{FieldSelector: "metadata.name=order"})
	if err != nil {
		panic(err)
	}
	var gaveUp bool
	for event := range orders.ResultChan() {
		order, ok := event.Object.(*corev1.ConfigMap)
		if !ok || event.Type != watch.Added {
			continue
		}
		if slices.Contains(args, "--die-midway") {
			fmt.Println("out of paper")
			os.Exit(7)
		}
		if gaveUp && slices.Contains(args, "--bear-a-grudge") {
			continue
		}
		receipt := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "receipt"}}
		_, err := core.ConfigMaps(order.Namespace).Create(ctx, receipt, metav1.CreateOptions{})
		if err != nil && slices.Contains(args, "--retry") {
			// A careless retry, which leaves a draft behind.
			_, _ = core.ConfigMaps(order.Namespace).Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{GenerateName: "draft-"}}, metav1.CreateOptions{})
			_, err = core.ConfigMaps(order.Namespace).Create(ctx, receipt, metav1.CreateOptions{})
		}
		if err != nil {
			gaveUp = true
			fmt.Println("gave up on", order.Namespace)
		}
	}
	return 1
}

// toyRemediator writes the missing receipts, if it has the right to.
type toyRemediator struct{}

func (toyRemediator) Rules(string) ([]rbacv1.PolicyRule, error) {
	verbs := []string{"list", "create"}
	if os.Getenv("TOY_READ_ONLY") != "" {
		verbs = verbs[:1]
	}
	return []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"configmaps"}, Verbs: verbs}}, nil
}

func (toyRemediator) Repair(ctx context.Context, config *rest.Config, _, _ string, _ func(_, _, _ string) bool) (done []string, err error) {
	core := kubernetes.NewForConfigOrDie(config).CoreV1()
	orders, err := core.ConfigMaps("").List(ctx, metav1.ListOptions{FieldSelector: "metadata.name=order"})
	if err != nil {
		return nil, err
	}
	for _, order := range orders.Items {
		if _, err := core.ConfigMaps(order.Namespace).Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "receipt"}}, metav1.CreateOptions{}); err != nil {
			return done, err
		}
		done = append(done, "wrote the receipt")
	}
	return done, nil
}
