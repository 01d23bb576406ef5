package subjects

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/clusters"
)

// overridable returns a built-in subject's [clusters.Subject.With].
func overridable(name string, settings Settings) func(clusters.Overrides) (clusters.Subject, error) {
	return func(o clusters.Overrides) (clusters.Subject, error) {
		merged, err := settings.overridden(o)
		if err != nil {
			return clusters.Subject{}, err
		}
		if err := checkOverrides(name, o); err != nil {
			return clusters.Subject{}, err
		}
		return Builtin(name, merged)
	}
}

// overridden returns the settings with the overrides laid over them.
func (s Settings) overridden(o clusters.Overrides) (Settings, error) {
	gates, args, err := s.gatesAndArgs(nil)
	if err != nil {
		return s, fmt.Errorf("args: %w", err)
	}
	maps.Copy(gates, o.FeatureGates)
	s.FeatureGates = gates
	s.Args = slices.Concat(args, o.Args)
	s.Config = overlay(s.Config, o.Config)
	return s, nil
}

// overlay joins two merge patches. It keeps a null, which has yet to remove a key of upstream's.
func overlay(under, over map[string]any) map[string]any {
	joined := map[string]any{}
	maps.Copy(joined, under)
	for key, value := range over {
		lower, isLowerMap := joined[key].(map[string]any)
		upper, isUpperMap := value.(map[string]any)
		if isLowerMap && isUpperMap {
			value = overlay(lower, upper)
		}
		joined[key] = value
	}
	return joined
}

// checkOverrides refuses what the subject would set aside in favour of wedge's own.
func checkOverrides(name string, o clusters.Overrides) error {
	known := builtins()[name]
	for _, key := range known.ownConfig {
		if _, isSet := o.Config[key]; isSet {
			return fmt.Errorf("config: wedge sets %s itself, so leave it out", key)
		}
	}
	if _, isSet := o.Config["featureGates"]; isSet {
		return errors.New("config: give its featureGates beside config, and not in it")
	}
	gates, args, err := Settings{FeatureGates: o.FeatureGates}.gatesAndArgs(o.Args)
	if err != nil {
		return fmt.Errorf("args: %w", err)
	}
	for _, gate := range known.staysOff {
		if gates[gate] {
			return fmt.Errorf("featureGates: %s stays off here, since it opens a fixed port: leave it out", gate)
		}
	}
	for _, arg := range args {
		flag, _, _ := strings.Cut(arg, "=")
		if slices.Contains(known.ownFlags, flag) {
			return fmt.Errorf("args: wedge sets %s itself, so leave it out", flag)
		}
	}
	return nil
}
