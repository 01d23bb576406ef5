package compile

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/fakes/kubelet"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/template"
)

func (c *compiler) kubelet(spec *format.Kubelet) action {
	heartbeat := c.withParameters.Duration(spec.Line("heartbeat"), string(spec.Heartbeat))
	lease := c.withParameters.Duration(spec.Line("lease"), string(spec.Lease))
	var nodes []func(*trial) (*corev1.Node, error)
	for _, node := range spec.Nodes {
		nodes = append(nodes, c.node(node))
	}
	scope := c.withTrial.With(template.Names{"pod": cel.DynType, "nth": cel.IntType})
	var rules []podRule
	for _, rule := range spec.Pods {
		rules = append(rules, c.podRule(rule, scope))
	}
	return func(ctx context.Context, t *trial) error {
		interval, err := heartbeat.Value(t.variable)
		if err != nil {
			return err
		}
		leaseInterval, err := lease.Value(t.variable)
		if err != nil {
			return err
		}
		order := &podOrder{nth: map[types.UID]int{}, count: map[types.UID]int{}}
		fake := kubelet.Kubelet{
			Namespace: t.Name(),
			Heartbeat: interval,
			Lease:     leaseInterval,
			Silent:    func(node *corev1.Node) (bool, error) { return t.isSilent(node.Name), nil },
			Sync:      order.add,
			Wake:      t.newWaker(),
		}
		for _, build := range nodes {
			node, err := build(t)
			if err != nil {
				return err
			}
			fake.Register = append(fake.Register, node)
		}
		for _, rule := range rules {
			built, err := rule.in(t, order)
			if err != nil {
				return err
			}
			fake.Rules = append(fake.Rules, built)
		}
		t.Go(func(ctx context.Context) error { return fake.Run(ctx, t.Config("kubelet")) })
		return awaitNodes(ctx, t, fake.Register)
	}
}

func awaitNodes(ctx context.Context, t *trial, nodes []*corev1.Node) error {
	for _, node := range nodes {
		err := t.Until(ctx, "the fake kubelet to register "+node.Name, func() (bool, error) {
			return true, t.Reader().Get(ctx, client.ObjectKeyFromObject(node), new(corev1.Node))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *compiler) node(spec format.Node) func(*trial) (*corev1.Node, error) {
	var name *template.Text
	reads := c.withTrial.Reads(func() { name = c.withTrial.Text(spec.Line("name"), string(spec.Name)) })
	if !slices.Contains(reads, "trial") {
		c.faults.Add(spec.Line("name"), `a node's name must have the trial's in it, as in "{{trial}}-a"`)
	}
	texts := func(key string, sources map[string]format.Template) map[string]*template.Text {
		compiled := map[string]*template.Text{}
		for name, source := range sources {
			compiled[name] = c.withTrial.Text(spec.Line(key, name), string(source))
		}
		return compiled
	}
	labels := texts("labels", spec.Labels)
	capacity := texts("capacity", spec.Capacity)
	for key, amount := range spec.Capacity {
		if _, err := resource.ParseQuantity(string(amount)); err != nil && !strings.Contains(string(amount), "{{") {
			c.faults.Add(spec.Line("capacity", key), "%.40q is not an amount such as 8 or 32Gi", amount)
		}
	}
	return func(t *trial) (*corev1.Node, error) {
		var errs []error
		fill := func(text *template.Text) string {
			filled, err := text.Fill(t.variable)
			errs = append(errs, err)
			return filled
		}
		resources := corev1.ResourceList{}
		for key, text := range capacity {
			amount, err := resource.ParseQuantity(fill(text))
			resources[corev1.ResourceName(key)] = amount
			errs = append(errs, err)
		}
		node := kubelet.Node(fill(name), resources)
		for key, text := range labels {
			metav1.SetMetaDataLabel(&node.ObjectMeta, key, fill(text))
		}
		return node, template.At(c.place(spec.Line()), cmp.Or(errs...))
	}
}

// podRule is a compiled format.PodRule.
type podRule struct {
	spec                  format.PodRule
	when                  *template.Expression
	start, runFor, linger template.Duration
}

const lingerForever = "forever"

func (c *compiler) podRule(spec format.PodRule, scope *template.Scope) podRule {
	ends := spec.Phase == "Succeeded" || spec.Phase == "Failed"
	switch {
	case spec.Has("runFor") && !ends:
		c.faults.Add(spec.Line("runFor"), "runFor goes with the phase Succeeded or Failed")
	case (spec.Has("exitCode") || spec.Has("reason")) && spec.Phase != "Failed":
		c.faults.Add(spec.Line("phase"), "exitCode and reason go with the phase Failed")
	}
	linger := string(spec.Linger)
	if linger == lingerForever {
		linger = ""
	}
	return podRule{
		spec:   spec,
		when:   scope.Condition(spec.Line("when"), string(spec.When)),
		start:  c.withParameters.Duration(spec.Line("start"), string(spec.Start)),
		runFor: c.withParameters.Duration(spec.Line("runFor"), string(spec.RunFor)),
		linger: c.withParameters.Duration(spec.Line("linger"), linger),
	}
}

func (r podRule) in(t *trial, order *podOrder) (kubelet.Rule, error) {
	start, badStart := r.start.Value(t.variable)
	runFor, badRunFor := r.runFor.Value(t.variable)
	linger, badLinger := r.linger.Value(t.variable)
	if r.spec.Linger == lingerForever {
		linger = kubelet.Forever
	}
	return kubelet.Rule{
		When:  func(pod *corev1.Pod) (bool, error) { return t.holdsOfPod(r.when, pod, order.nth[pod.UID]) },
		Start: start, RunFor: runFor, Linger: linger,
		Phase: corev1.PodPhase(r.spec.Phase), ExitCode: r.spec.ExitCode, Reason: r.spec.Reason,
	}, errors.Join(badStart, badRunFor, badLinger)
}

// podOrder numbers each controller's pods in the order in which the kubelet met them.
type podOrder struct {
	// nth is by a pod's UID, and count by a controller's.
	nth, count map[types.UID]int
}

func (o *podOrder) add(pods []*corev1.Pod) {
	for _, pod := range pods {
		if o.nth[pod.UID] != 0 {
			continue
		}
		var controller types.UID
		if owner := metav1.GetControllerOf(pod); owner != nil {
			controller = owner.UID
		}
		o.count[controller]++
		o.nth[pod.UID] = o.count[controller]
	}
}
