package subjects

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/clusters"
)

// builtin is a subject that [Builtin] knows.
type builtin struct {
	make func(Settings) clusters.Subject
	// takes names the settings that it has a use for, beyond those that every subject has.
	takes []string
	// A stack may not set ownFlags or ownConfig, which are wedge's, nor turn on a feature gate of staysOff.
	ownFlags, ownConfig, staysOff []string
}

func builtins() map[string]builtin {
	componentFlags := []string{"--config", "--controllers", "--leader-elect", "--secure-port", "--bind-address"}
	return map[string]builtin{
		"karpenter":               {make: karpenter, ownFlags: []string{"--health-probe-port", "--metrics-port", "--disable-leader-election"}},
		"kube-controller-manager": {make: controllerManager, takes: []string{"controllers"}, ownFlags: componentFlags},
		"kube-scheduler": {
			make: scheduler, takes: []string{"config"},
			ownFlags: componentFlags, ownConfig: []string{"clientConnection", "leaderElection"},
		},
		"kueue": {
			make: kueue, takes: []string{"config", "integrations"},
			ownFlags: []string{"--config"}, ownConfig: kueueOwnKeys(), staysOff: []string{kueueVisibility},
		},
	}
}

// Builtins returns the names that [Builtin] knows.
func Builtins() []string { return slices.Sorted(maps.Keys(builtins())) }

// Builtin returns one of this package's subjects by name, with settings. An
// error about a setting begins with its key.
func Builtin(name string, settings Settings) (clusters.Subject, error) {
	known, ok := builtins()[name]
	if !ok {
		return clusters.Subject{}, fmt.Errorf("no subject named %q is built in: there are %s", name, strings.Join(Builtins(), ", "))
	}
	given := map[string]int{"config": len(settings.Config), "controllers": len(settings.Controllers), "integrations": len(settings.Integrations)}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if given[key] > 0 && !slices.Contains(known.takes, key) {
			return clusters.Subject{}, fmt.Errorf("%s: %s has no such setting", key, name)
		}
	}
	if _, err := json.Marshal(settings.Config); err != nil {
		return clusters.Subject{}, fmt.Errorf("config: %w", err)
	}
	if _, _, err := settings.gatesAndArgs(nil); err != nil {
		return clusters.Subject{}, fmt.Errorf("args: %w", err)
	}
	if err := checkReplicas(settings.Replicas); err != nil {
		return clusters.Subject{}, fmt.Errorf("replicas: %w", err)
	}
	return known.make(settings), nil
}

func (s Settings) replicas() int { return max(s.Replicas, 1) }

// describe begins a built-in subject's description. With two replicas it elects its leader on the lease.
func (s Settings) describe(name, lease string) Description {
	if s.replicas() == 1 {
		return Description{Name: name}
	}
	return Description{Name: name, Replicas: s.Replicas, Lease: lease}
}

// gatesAndArgs joins the settings' arguments and a site's, and moves each
// --feature-gates among them to the settings' gates. The last word on a gate holds.
func (s Settings) gatesAndArgs(siteArgs []string) (gates map[string]bool, args []string, err error) {
	gates = map[string]bool{}
	maps.Copy(gates, s.FeatureGates)
	all := slices.Concat(s.Args, siteArgs)
	for i := 0; i < len(all); i++ {
		flag, value, hasValue := strings.Cut(all[i], "=")
		if flag != "--feature-gates" && flag != "-feature-gates" {
			args = append(args, all[i])
			continue
		}
		if !hasValue {
			i++
			if i == len(all) {
				return nil, nil, errors.New("--feature-gates lacks its value")
			}
			value = all[i]
		}
		if err := parseGates(value, gates); err != nil {
			return nil, nil, err
		}
	}
	return gates, args, nil
}

func parseGates(list string, into map[string]bool) error {
	for pair := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		name, value, _ := strings.Cut(pair, "=")
		on, err := strconv.ParseBool(strings.TrimSpace(value))
		if err != nil {
			return fmt.Errorf("--feature-gates has %q, where the form is NAME=true or NAME=false", pair)
		}
		into[strings.TrimSpace(name)] = on
	}
	return nil
}

func formatGates(gates map[string]bool) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(gates)) {
		pairs = append(pairs, name+"="+strconv.FormatBool(gates[name]))
	}
	return strings.Join(pairs, ",")
}

// mergeConfig applies each patch in turn to a YAML document, as a JSON merge patch, and returns YAML.
func mergeConfig(document []byte, patches ...map[string]any) ([]byte, error) {
	merged, err := yaml.YAMLToJSON(document)
	if err != nil {
		return nil, err
	}
	for _, patch := range patches {
		if len(patch) == 0 {
			continue
		}
		encoded, err := json.Marshal(patch)
		if err != nil {
			return nil, err
		}
		merged, err = jsonpatch.MergePatch(merged, encoded)
		if err != nil {
			return nil, err
		}
	}
	return yaml.JSONToYAML(merged)
}
