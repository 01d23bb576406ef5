package compile

import (
	"context"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
)

type requirement struct {
	kubernetes, subject bounds
	apiVersion, kind    string
	otherwise           string
}

func (c *compiler) addRequirements(s *harness.Scenario) {
	var all []requirement
	for _, spec := range c.file.Requires {
		all = append(all, c.requirement(spec))
	}
	if len(all) == 0 {
		return
	}
	s.Applies = func(situation harness.Situation) error {
		for _, r := range all {
			if !r.kubernetes.admit(situation.Kubernetes) || !r.subject.admit(situation.Version) {
				return harness.NotApplicable("%s", r.otherwise)
			}
		}
		return nil
	}
	s.Setup = func(ctx context.Context, admin *rest.Config) error {
		for _, r := range all {
			if err := r.checkAPI(ctx, admin); err != nil {
				return err
			}
		}
		return nil
	}
}

func (c *compiler) requirement(spec format.Requirement) requirement {
	r := requirement{
		kubernetes: c.bounds(spec.Line("kubernetes"), spec.Kubernetes),
		subject:    c.bounds(spec.Line("subject"), spec.Subject),
		otherwise:  oneLine(spec.Otherwise),
	}
	switch words := strings.Fields(spec.API); {
	case spec.Kubernetes == "" && spec.Subject == "" && spec.API == "":
		c.faults.Add(spec.Line(), "a requirement needs kubernetes, subject or api")
	case len(words) == 2 && groupVersion.MatchString(words[0]):
		r.apiVersion = words[0]
		r.kind = words[1]
	case spec.API != "":
		c.faults.Add(spec.Line("api"), `api must be an apiVersion and a kind, as in "karpenter.sh/v1beta1 NodeClaim"`)
	}
	return r
}

var groupVersion = regexp.MustCompile(`^([a-z0-9][a-z0-9.-]*/)?v\d\w*$`)

func (r requirement) checkAPI(ctx context.Context, admin *rest.Config) error {
	if r.kind == "" {
		return nil
	}
	client, err := discovery.NewDiscoveryClientForConfig(admin)
	if err != nil {
		return err
	}
	served, err := client.ServerResourcesForGroupVersionWithContext(ctx, r.apiVersion)
	if err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	if err != nil || !slices.ContainsFunc(served.APIResources, func(resource metav1.APIResource) bool { return resource.Kind == r.kind }) {
		return harness.NotApplicable("%s", r.otherwise)
	}
	return nil
}

// bounds are the versions from one on, and before another. Either may be nil.
type bounds struct{ from, before *version.Version }

func (c *compiler) bounds(line int, text string) (b bounds) {
	for _, term := range strings.Fields(strings.NewReplacer(">= ", ">=", "< ", "<", ",", " ").Replace(text)) {
		operand := strings.TrimLeft(term, "<>=")
		parsed, err := version.ParseGeneric(operand)
		switch {
		case err == nil && term == ">="+operand:
			b.from = parsed
		case err == nil && term == "<"+operand:
			b.before = parsed
		default:
			c.faults.Add(line, `%.40q is not a bound such as ">=1.32", "<v0.13.0" or ">=1.30 <1.35"`, text)
		}
	}
	return b
}

func (b bounds) admit(text string) bool {
	v, err := version.ParseGeneric(text)
	// Go calls a commit that follows no release v0.0.0.
	if err != nil || v.String() == "0.0.0" {
		return true
	}
	return (b.from == nil || v.AtLeast(b.from)) && (b.before == nil || v.LessThan(b.before))
}
