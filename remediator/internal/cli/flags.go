package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// scopeFlags say where to look and what for. Every command that scans has them.
type scopeFlags struct {
	kubeconfig    string
	overrides     clientcmd.ConfigOverrides
	allNamespaces bool
	names         []string
	selectors     []string
	// advisory are the diagnoses' names, if the command lets --rules name them too.
	advisory []string

	// check fills these in.
	rules     []rules.Rule
	options   rules.Options
	namespace string
}

func (f *scopeFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&f.names, "rules", rules.Names(), "the rules to run")
	if len(f.advisory) > 0 {
		flag := flags.Lookup("rules")
		flag.Usage = "the rules and diagnoses to run, as explain lists them"
		flag.DefValue = "all"
	}
	_ = cmd.RegisterFlagCompletionFunc("rules", cobra.FixedCompletions(slices.Concat(rules.Names(), f.advisory), cobra.ShellCompDirectiveNoFileComp))
	flags.DurationVar(&f.options.MinAge, "min-age", 5*time.Minute, "how long a state must have lasted to count as stuck")
	flags.StringArrayVar(&f.selectors, "plugin-selector", nil, "label selector of the GPU DRA plugin's pods; repeatable (default: the labels of NVIDIA's charts)")
	flags.BoolVarP(&f.allNamespaces, "all-namespaces", "A", false, "look in all namespaces, which is the default")
	// These are kubectl's flags too. cli-runtime's would link in all of kustomize.
	flags.StringVar(&f.kubeconfig, clientcmd.RecommendedConfigPathFlag, "", "Path to the kubeconfig file")
	connection := clientcmd.RecommendedConfigOverrideFlags("")
	connection.ClusterOverrideFlags.APIServer.ShortName = "s"
	connection.ContextOverrideFlags.Namespace.Description = "look only in this namespace (default: all, whatever the kubeconfig says)"
	clientcmd.BindOverrideFlags(&f.overrides, flags, connection)
}

func (f *scopeFlags) check() (err error) {
	f.rules, err = rules.Select(slices.DeleteFunc(slices.Clone(f.names), func(name string) bool { return slices.Contains(f.advisory, name) })...)
	if err != nil {
		return err
	}
	if len(f.names) == 0 {
		return fmt.Errorf("--rules is empty: the rules are %s", strings.Join(rules.Names(), ", "))
	}
	if f.options.MinAge < 0 {
		return errors.New("--min-age cannot be negative")
	}
	for _, text := range f.selectors {
		selector, err := labels.Parse(text)
		if err != nil {
			return fmt.Errorf("--plugin-selector %q: %w", text, err)
		}
		if selector.Matches(labels.Set{}) {
			return fmt.Errorf("--plugin-selector %q would match any pod; it must require a label", text)
		}
		f.options.Plugin = append(f.options.Plugin, selector)
	}
	f.namespace = f.overrides.Context.Namespace
	if f.namespace == "" {
		return nil
	}
	if f.allNamespaces {
		return errors.New("-n and -A contradict each other")
	}
	if len(validation.IsDNS1123Label(f.namespace)) > 0 {
		return fmt.Errorf("-n %q is not the name of a namespace", f.namespace)
	}
	return nil
}

// noteScope says which rules -n has ruled out.
func (a *app) noteScope(f *scopeFlags) {
	var out []string
	for _, r := range f.rules {
		if f.namespace != "" && !r.Subject.API().Namespaced {
			out = append(out, r.Name)
		}
	}
	if len(out) > 0 {
		a.note("-n leaves out %s, whose objects are in no namespace", strings.Join(out, " and "))
	}
}

func (f *scopeFlags) clientConfig() clientcmd.ClientConfig {
	loading := clientcmd.NewDefaultClientConfigLoadingRules()
	loading.ExplicitPath = f.kubeconfig
	loading.MigrationRules = nil // unwedge never writes a kubeconfig
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(loading, &f.overrides)
}

// contextName is the kubeconfig's context that is in use, if there is one.
func (f *scopeFlags) contextName() string {
	config, _ := f.clientConfig().RawConfig() // connection reports a kubeconfig that cannot be read
	return cmp.Or(f.overrides.CurrentContext, config.CurrentContext)
}

// connection is kubectl's, except that with no kubeconfig it does not try localhost:8080.
func (f *scopeFlags) connection() (*rest.Config, error) {
	config, err := f.clientConfig().ClientConfig()
	switch {
	case clientcmd.IsEmptyConfig(err):
		return nil, errors.New("no cluster is configured: pass --kubeconfig or --context, or set KUBECONFIG. `scan -f FILE` reads a dump instead")
	case err != nil:
		return nil, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	return config, nil
}

// outputFlags are shared by scan and fix.
type outputFlags struct {
	format string
	all    bool
}

func (f *outputFlags) add(flags *pflag.FlagSet) {
	flags.StringVarP(&f.format, "output", "o", "text", "text or json")
	flags.BoolVar(&f.all, "all", false, "in text, show every finding in full instead of summing up the alike")
}

func (f *outputFlags) check() error {
	if f.format != "text" && f.format != "json" {
		return fmt.Errorf("unknown output format %q: use text or json", f.format)
	}
	return nil
}
