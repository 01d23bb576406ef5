package inventory

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const gatesFlag = "--feature-gates"

// flags returns the program's flags, each joined with its value.
func (p program) flags() []string {
	var flags []string
	for _, word := range p.arguments() {
		last := len(flags) - 1
		switch {
		case strings.HasPrefix(word, "-"):
			flags = append(flags, word)
		case last >= 0 && !strings.Contains(flags[last], "="):
			flags[last] += "=" + word
		}
	}
	return flags
}

// values returns those of one flag, whether it has one dash or two.
func (p program) values(flag string) (values []string) {
	for _, arg := range p.flags() {
		if name, value, _ := strings.Cut(arg, "="); strings.TrimLeft(name, "-") == strings.TrimLeft(flag, "-") {
			values = append(values, value)
		}
	}
	return values
}

// siteFlag matches a flag that ties a program to its own cluster or machine, or may hold a credential.
var siteFlag = regexp.MustCompile(`(?i)-(\w*config|file|dir|path|addr(ess)?|host|port|url|endpoint|master|leader|auth\w*|requestheader|cert\w*|tls|cloud|` +
	`credentials?|token|password|secret|\w*key|cidrs?|range|cluster|controllers|namespace)(-|$)`)

// fitsElsewhere reports whether a flag means the same in one of wedge's clusters.
func fitsElsewhere(arg string) bool {
	name, value, _ := strings.Cut(arg, "=")
	return !siteFlag.MatchString(name) && !strings.ContainsAny(value, "/$")
}

func (p program) portable() []string {
	return slices.DeleteFunc(p.flags(), func(arg string) bool { return !fitsElsewhere(arg) })
}

func (inv *Inventory) settingsOf(name string, p program) Component {
	var c Component
	// Any other subject keeps its gates among its arguments.
	takesGates := slices.Contains([]string{controllerManager, scheduler, kueue, karpenter}, name)
	takesConfig := name == scheduler || name == kueue
	var leftOut []string
	for _, arg := range p.flags() {
		flag, _, _ := strings.Cut(arg, "=")
		switch bare := strings.TrimLeft(flag, "-"); {
		case takesGates && bare == "feature-gates", takesConfig && bare == "config":
		// wedge runs Karpenter's core, which lacks the provider's flags.
		case fitsElsewhere(arg) && name != karpenter:
			c.Args = append(c.Args, arg)
		default:
			leftOut = append(leftOut, flag)
		}
	}
	if leftOut != nil {
		inv.Note("%s: left out %s, which would not fit wedge's own cluster", name, strings.Join(leftOut, ", "))
	}
	inv.noteEnvironment(name, p)
	if takesGates {
		c.FeatureGates = inv.gatesOf(name, p)
	}
	if files := p.values("--config"); takesConfig && len(files) > 0 {
		c.Config = inv.configOf(name, p, files[len(files)-1])
		inv.fitConfig(name, &c)
	}
	if visibility := "VisibilityOnDemand"; name == kueue && c.FeatureGates[visibility] {
		delete(c.FeatureGates, visibility)
		inv.Note("%s: left out the feature gate %s, which wedge keeps off", name, visibility)
	}
	return c
}

// gatesVariable is how Karpenter takes its feature gates.
const gatesVariable = "FEATURE_GATES"

func (inv *Inventory) noteEnvironment(name string, p program) {
	var variables []string
	for _, variable := range p.container.Env {
		if name != karpenter || variable.Name != gatesVariable || variable.ValueFrom != nil {
			variables = append(variables, variable.Name)
		}
	}
	if len(p.container.EnvFrom) > 0 {
		variables = append(variables, "envFrom")
	}
	if variables != nil {
		inv.Note("%s: left out its environment (%s), which a stack cannot hold", name, strings.Join(variables, ", "))
	}
}

func (inv *Inventory) gatesOf(name string, p program) map[string]bool {
	var lists []string
	for _, variable := range p.container.Env {
		if name == karpenter && variable.Name == gatesVariable {
			lists = append(lists, variable.Value)
		}
	}
	if slices.ContainsFunc(p.arguments(), func(word string) bool { return strings.Contains(word, " --") }) {
		inv.Note("%s: a shell starts it, so its flags and feature gates are unknown", name)
	}
	gates := map[string]bool{}
	for pair := range strings.SplitSeq(strings.Join(append(lists, p.values(gatesFlag)...), ","), ",") {
		gate, value, _ := strings.Cut(pair, "=")
		on, err := strconv.ParseBool(strings.TrimSpace(value))
		if err == nil {
			gates[strings.TrimPrefix(strings.TrimSpace(gate), "kube:")] = on
		} else if pair != "" {
			inv.Note("%s: the feature gate %q is neither true nor false", name, pair)
		}
	}
	return gates
}

func (inv *Inventory) configOf(name string, p program, file string) (config map[string]any) {
	const unknown = "%s: its configuration, and any feature gate in that, is unknown: "
	configMap, key := p.mounted(file)
	if configMap == "" {
		inv.Note(unknown+"%s is in no ConfigMap", name, file)
		return nil
	}
	data, err := inv.ConfigMap(p.namespace, configMap)
	if err == nil {
		err = yaml.Unmarshal([]byte(data[key]), &config)
	}
	switch {
	case err != nil:
		inv.Note(unknown+"ConfigMap %s/%s: %v", name, p.namespace, configMap, err)
		return nil
	case config == nil:
		inv.Note(unknown+"%s of ConfigMap %s/%s was not found", name, key, p.namespace, configMap)
	}
	return config
}

// fitConfig takes out of a configuration its feature gates, and the keys that wedge sets itself.
func (inv *Inventory) fitConfig(name string, c *Component) {
	gates, _ := c.Config["featureGates"].(map[string]any)
	for gate, value := range gates {
		if on, isBool := value.(bool); isBool {
			c.FeatureGates[gate] = on
		}
	}
	delete(c.Config, "featureGates")

	own := []string{"namespace", "health", "metrics", "pprofBindAddress", "webhook", "leaderElection", "internalCertManagement"}
	if name == scheduler {
		// Extenders are servers of the cluster's, which a trial must not call.
		own = []string{"clientConnection", "leaderElection", "extenders"}
	}
	var leftOut []string
	for _, key := range slices.Sorted(maps.Keys(c.Config)) {
		if slices.Contains(own, key) {
			delete(c.Config, key)
			leftOut = append(leftOut, key)
		}
	}
	if leftOut != nil {
		inv.Note("%s: left out %s of its configuration, which would not fit wedge's own cluster", name, strings.Join(leftOut, ", "))
	}
}
