package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

// trialWord stands for the trial's name in a matcher's group, namespace or name.
const trialWord = "{{trial}}"

// Matcher selects traffic. It is a proxy.Match as data.
type Matcher struct {
	// Client is a subject, or an actor of the workload such as user.
	Client string `yaml:"client,omitempty"`
	// Verb is get, list, watch, create, update, patch, apply, delete or
	// deletecollection; change for update, patch and apply; write for all that
	// change the cluster; or act for something outside the API server.
	Verb string `yaml:"verb,omitempty"`
	// Group is an API group, such as batch, or core for that of pods and nodes. It may hold {{trial}}.
	Group string `yaml:"group,omitempty"`
	// Resource is a plural, such as pods.
	Resource string `yaml:"resource,omitempty"`
	// Subresource is a part of the resource, such as status.
	Subresource string `yaml:"subresource,omitempty"`
	// Namespace may hold * and {{trial}}.
	Namespace string `yaml:"namespace,omitempty"`
	// Name is that of an object or an act. It may hold * and {{trial}}.
	Name string `yaml:"name,omitempty"`
	// FieldManager is the writer's, or else the first word of its user agent.
	FieldManager string `yaml:"fieldManager,omitempty"`
	// Event is ADDED, MODIFIED, DELETED, ERROR or *.
	Event string `yaml:"event,omitempty"`
	// Status is an answer's HTTP status.
	Status int `yaml:"status,omitempty"`
	// When is a CEL condition on object, a request's body or an event's object; on
	// oldObject and newObject, the whole object before and after it; and on
	// response. One that cannot be evaluated, as on a missing field, is false.
	When string `yaml:"when,omitempty"`
	// After names another matcher, which must have matched first.
	After string `yaml:"after,omitempty"`
	// Skip lets that many matches pass first.
	Skip int `yaml:"skip,omitempty"`
	// Says is what reports call a match, such as "Kueue's second Retry".
	Says string `yaml:"says,omitempty"`
}

// check returns the key that is wrong, if it is one key, and why.
func (m Matcher) check() (key string, err error) {
	verbs := []string{"get", "list", "watch", "create", "update", "patch", "apply", "delete", "deletecollection", "change", "write", "act"}
	_, badName := path.Match(m.Name, "")
	_, badNamespace := path.Match(m.Namespace, "")
	switch {
	case m == Matcher{Says: m.Says}:
		return "", errors.New("it is empty, and would match everything")
	case m.Verb != "" && !slices.Contains(verbs, m.Verb):
		return "verb", fmt.Errorf("verb %q is none of %s", m.Verb, strings.Join(verbs, ", "))
	case !slices.Contains([]string{"", "*", "ADDED", "MODIFIED", "DELETED", "ERROR"}, m.Event):
		return "event", fmt.Errorf("event %q is none of ADDED, MODIFIED, DELETED, ERROR and *", m.Event)
	case m.Event != "" && m.Verb != "watch":
		return "event", errors.New("event needs \"verb: watch\"")
	case m.Verb == "watch" && (m.Status != 0 || m.FieldManager != "" || m.Subresource != ""):
		return "", errors.New("a watch has no status, fieldManager or subresource")
	case m.Verb == "act" && (m.Group != "" || m.Namespace != ""):
		return "", errors.New("an act has no group or namespace")
	case m.Group != "" && (m.Group == "v1" || len(validation.IsDNS1123Subdomain(strings.ReplaceAll(m.Group, trialWord, "trial"))) > 0):
		return "group", fmt.Errorf("group %q must be an API group with no version, such as batch, or %s for that of pods", m.Group, proxy.CoreGroup)
	case m.Resource != strings.ToLower(m.Resource) || strings.ContainsAny(m.Resource, "./"):
		return "resource", fmt.Errorf("resource %q must be a lower-case plural with no group or subresource, such as pods", m.Resource)
	case m.Status != 0 && (m.Status < 100 || m.Status > 599):
		return "status", fmt.Errorf("status %d is no HTTP status", m.Status)
	case m.Skip < 0:
		return "skip", errors.New("skip cannot be negative")
	case badName != nil:
		return "name", fmt.Errorf("name %q: %w", m.Name, badName)
	case badNamespace != nil:
		return "namespace", fmt.Errorf("namespace %q: %w", m.Namespace, badNamespace)
	}
	return "", nil
}

// match lacks When and After. Where there is no trial, {{trial}} fits anything.
func (m Matcher) match(trial string) *proxy.Match {
	inTrial := strings.NewReplacer(trialWord, cmp.Or(trial, "*"))
	return &proxy.Match{
		Client: m.Client, Verb: m.Verb, Group: inTrial.Replace(m.Group), Resource: m.Resource, Subresource: m.Subresource,
		Namespace: inTrial.Replace(m.Namespace), Name: inTrial.Replace(m.Name),
		FieldManager: m.FieldManager, Event: m.Event, Status: m.Status, Skip: m.Skip,
	}
}

// isStream reports whether the matcher stands for whole watches, not for one event.
func (m Matcher) isStream() bool { return m.When == "" && m.After == "" && m.match("").IsStream() }

// namesOneNamespace reports whether the matcher spells out a namespace that is not the trial's.
func (m Matcher) namesOneNamespace() bool {
	return m.Namespace != "" && !strings.ContainsAny(m.Namespace, "*?[{")
}
