package record

// Qualification is what a run of `qualify` knew of its stack before the first trial.
type Qualification struct {
	Stack Stack `json:"stack"`
	// Differences say, a sentence each, where the candidates are not the stack.
	Differences []string `json:"differences,omitempty"`
	// Remedies are by scenario.
	Remedies   map[string]Remedy `json:"remedies,omitempty"`
	NotCovered []Omission        `json:"notCovered,omitempty"`
}

// Stack is what a user runs, as they gave it.
type Stack struct {
	// Kubernetes has only a version and feature gates.
	Kubernetes Component            `json:"kubernetes,omitzero"`
	Subjects   map[string]Component `json:"subjects,omitempty"`
	// File is nil for a stack that flags gave.
	File *File `json:"file,omitempty"`
}

// Component is one part of a stack.
type Component struct {
	Version string `json:"version,omitempty"`
	Settings
}

// Settings are how a stack runs a program.
type Settings struct {
	FeatureGates map[string]bool `json:"featureGates,omitempty"`
	// Config is merged into the program's configuration file.
	Config map[string]any `json:"config,omitempty"`
	Args   []string       `json:"args,omitempty"`
}

// Empty reports whether the settings change nothing.
func (s Settings) Empty() bool { return len(s.FeatureGates)+len(s.Config)+len(s.Args) == 0 }

// Remedy is what a scenario knows of the ways out of its stuck state.
type Remedy struct {
	// Fixes are needed together.
	Fixes      []Fix  `json:"fixes,omitempty"`
	Mitigation string `json:"mitigation,omitempty"`
	// Rule is unwedge's rule that repairs the state.
	Rule string `json:"rule,omitempty"`
}

// Fix is a version of a subject that has the fix.
type Fix struct {
	Subject string `json:"subject"`
	Version string `json:"version"`
	// First says that the release just before it is known to lack the fix.
	First bool `json:"first,omitempty"`
}

// Omission is a scenario, or else a subject of the stack, of which a run shows nothing.
type Omission struct {
	Scenario string `json:"scenario,omitempty"`
	Subject  string `json:"subject,omitempty"`
	Why      string `json:"why"`
}
