package remediator_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/clusters/manifests"
	"github.com/wedge-k8s/wedge/remediator"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// flatten spells out each right, so that two ways of writing a role compare equal.
func flatten(rights ...rbacv1.PolicyRule) []string {
	var flat []string
	for _, r := range rights {
		for _, group := range r.APIGroups {
			for _, resource := range r.Resources {
				for _, verb := range r.Verbs {
					flat = append(flat, fmt.Sprint(verb, " ", group, "/", resource, r.ResourceNames))
				}
			}
		}
	}
	slices.Sort(flat)
	return slices.Compact(flat)
}

func expectRights(t *testing.T, what string, got, want []rbacv1.PolicyRule) {
	t.Helper()
	if got, want := flatten(got...), flatten(want...); !slices.Equal(got, want) {
		t.Errorf("%s grants\n%q\nwant\n%q", what, got, want)
	}
}

func shipped(t *testing.T, rule string) []rbacv1.PolicyRule {
	rights, err := remediator.Repairer{}.Rules(rule)
	check(t, err)
	return rights
}

func readYAML(t *testing.T, path string, into any) string {
	data, err := os.ReadFile(path)
	check(t, err)
	check(t, yaml.Unmarshal(data, into))
	return string(data)
}

//go:generate go test . -run TestShippedRolesAreGenerated -args -update-roles
var updateRoles = flag.Bool("update-roles", false, "write the shipped roles from what the rules declare")

const generated = "# Generated from what the rules declare: go generate ./remediator\n"

func writeRights(text *strings.Builder, indent string, rights []rbacv1.PolicyRule) {
	for _, r := range rights {
		fmt.Fprintf(text, "%s- {apiGroups: [%q], resources: [%s], verbs: [%s]}\n",
			indent, r.APIGroups[0], strings.Join(r.Resources, ", "), strings.Join(r.Verbs, ", "))
	}
}

func plainRole() string {
	var text strings.Builder
	text.WriteString(generated + `# Everything that "unwedge fix --apply" needs. Each block stands alone: delete
# those of the rules that you leave out of --rules.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: unwedge
rules:
`)
	for _, rule := range rules.All() {
		fmt.Fprintf(&text, "  # %s\n", rule.Name)
		writeRights(&text, "  ", rule.Rights(true))
	}
	return text.String()
}

func chartRights() string {
	var text strings.Builder
	text.WriteString(generated + "# What each rule needs to report, and what more it needs to repair.\n")
	for _, rule := range rules.Known() {
		report := rule.Rights(false)
		fmt.Fprintf(&text, "%s:\n  report:\n", rule.Name)
		writeRights(&text, "    ", report)
		text.WriteString("  repair:\n")
		writeRights(&text, "    ", rule.Rights(true)[len(report):])
	}
	return text.String()
}

func TestShippedRolesAreGenerated(t *testing.T) {
	for path, want := range map[string]string{"deploy/clusterrole.yaml": plainRole(), "deploy/chart/files/rights.yaml": chartRights()} {
		if *updateRoles {
			check(t, os.WriteFile(path, []byte(want), 0o644))
		}
		if readYAML(t, path, new(any)) != want {
			t.Errorf("%s is out of date: run go generate ./remediator", path)
		}
	}
	if _, err := (remediator.Repairer{}).Rules("nonsense"); err == nil {
		t.Error("an unknown rule has rights")
	}
}

// Clusters have the first release's role installed, and a newer unwedge must work under it.
func TestTheRulesNeedNoMoreThanTheFirstRole(t *testing.T) {
	var first, now rbacv1.ClusterRole
	readYAML(t, "testdata/first-clusterrole.yaml", &first)
	readYAML(t, "deploy/clusterrole.yaml", &now)
	expectRights(t, "the plain role", now.Rules, first.Rules)
}

func TestServiceMonitorSelectsTheService(t *testing.T) {
	if _, objects := render(t, "replicas=1"); objects["ServiceMonitor"] != nil {
		t.Error("by default the chart needs the Prometheus operator's CRDs")
	}
	_, objects := render(t, "serviceMonitor.enabled=true,serviceMonitor.labels.release=prometheus")
	var service corev1.Service
	check(t, runtime.DefaultUnstructuredConverter.FromUnstructured(objects["Service"], &service))
	var monitor struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     struct {
			Selector  metav1.LabelSelector `json:"selector"`
			Endpoints []struct {
				Port string `json:"port"`
			} `json:"endpoints"`
		} `json:"spec"`
	}
	check(t, runtime.DefaultUnstructuredConverter.FromUnstructured(objects["ServiceMonitor"], &monitor))
	selector, err := metav1.LabelSelectorAsSelector(&monitor.Spec.Selector)
	check(t, err)
	if selector.Empty() || !selector.Matches(labels.Set(service.Labels)) || monitor.Spec.Endpoints[0].Port != service.Spec.Ports[0].Name ||
		monitor.Metadata.Labels["release"] != "prometheus" {
		t.Errorf("the ServiceMonitor %+v does not scrape %+v", monitor, service)
	}
}

func helm(t *testing.T, values string) ([]byte, error) {
	if _, err := exec.LookPath("helm"); err != nil {
		t.Skip("the chart is NOT rendered: helm is not on the PATH")
	}
	return exec.CommandContext(t.Context(), "helm", "template", "unwedge", "deploy/chart", "--namespace", "chart", "--set", values).CombinedOutput()
}

// render returns the chart's objects, and the same by kind.
func render(t *testing.T, values string) ([]*unstructured.Unstructured, map[string]map[string]any) {
	text, err := helm(t, values)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	all, err := manifests.Decode(text)
	check(t, err)
	byKind := map[string]map[string]any{}
	for _, o := range all {
		byKind[o.GetKind()] = o.Object
	}
	return all, byKind
}

func only(rule, mode string) string {
	return "rules." + strings.Join(rules.Names(), "=off,rules.") + "=off,rules." + rule + "=" + mode
}

func TestChartGrantsOnlyWhatIsEnabled(t *testing.T) {
	for _, rule := range rules.Known() {
		for mode, want := range map[string][]rbacv1.PolicyRule{"report": rule.Rights(false), "repair": shipped(t, rule.Name)} {
			_, objects := render(t, only(rule.Name, mode))
			var role rbacv1.ClusterRole
			check(t, runtime.DefaultUnstructuredConverter.FromUnstructured(objects["ClusterRole"], &role))
			expectRights(t, rule.Name+"="+mode, role.Rules, want)
			applies, keeps := strings.Contains(fmt.Sprint(objects["Deployment"]), "--apply"), objects["PersistentVolumeClaim"] != nil
			if applies != (mode == "repair") || keeps != applies {
				t.Errorf("%s=%s: --apply is %t, and a volume for backups %t", rule.Name, mode, applies, keeps)
			}
		}
	}
}

func TestChartRefusesBadValues(t *testing.T) {
	for values, want := range map[string]string{
		"rules.ghost=repair":                "unknown rule",
		"rules.ghost-pod=yes":               "must be off, report or repair",
		only("ghost-pod", "off"):            "every rule is off",
		"rules.ghost-pod=repair,replicas=2": "ReadWriteMany",
	} {
		if text, err := helm(t, values); err == nil || !strings.Contains(string(text), want) {
			t.Errorf("--set %s: %v, want %q in\n%s", values, err, want, text)
		}
	}
}

// testChartInstalls runs the chart's own command line as its own service account.
func (b *bed) testChartInstalls(t *testing.T) {
	all, objects := render(t, only("ghost-pod", "repair"))
	check(t, b.client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "chart"}}))
	check(t, manifests.Apply(t.Context(), b.admin, all...))
	const account = "system:serviceaccount:chart:unwedge"
	b.awaitRight(t, account, authorizationv1.ResourceAttributes{Verb: "delete", Resource: "pods"})
	containers, _, err := unstructured.NestedSlice(objects["Deployment"], "spec", "template", "spec", "containers")
	check(t, err)
	args, _, err := unstructured.NestedStringSlice(containers[0].(map[string]any), "args")
	check(t, err)
	// Only the pod's own addresses and volume are swapped for the test's.
	args = slices.DeleteFunc(args[1:], regexp.MustCompile(`^--(backup|.*-bind-address)=`).MatchString)

	stuck := b.stuck(t, "ghost-pod", "stuck")
	r := b.world(t, "ghost-pod", account).run(append(args, "--leader-elect=true", "--min-age=0", "-n", stuck.id)...)
	r.shows(`unwedge_repairs_total{outcome="repaired",rule="ghost-pod"} 1`)

	var alerts struct {
		Groups []struct{ Rules []struct{ Expr string } }
	}
	readYAML(t, "deploy/alerts.yaml", &alerts)
	served := fetch(r.metrics + "/metrics")
	for _, alert := range alerts.Groups[0].Rules {
		if name := regexp.MustCompile(`unwedge_\w+`).FindString(alert.Expr); !strings.Contains(served, "# TYPE "+name+" ") {
			t.Errorf("the alert %q uses no metric that is served", alert.Expr)
		}
	}
	r.stop()
}
