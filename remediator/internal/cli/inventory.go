package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/wedge-k8s/wedge/remediator/internal/dump"
	"github.com/wedge-k8s/wedge/remediator/internal/inventory"
	"github.com/wedge-k8s/wedge/remediator/internal/live"
	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func (a *app) inventoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inventory",
		Short: "Write the cluster's versions and settings as a stack for `wedge qualify`",
		Long: "Write the versions, feature gates, configuration and arguments of Kubernetes and the controllers on it.\n" +
			"Comments at the top say what could not be told, and what was left out.",
		Example: fmt.Sprintf("  %[1]s inventory > stack.yaml\n  %[1]s inventory -f dump.yaml > stack.yaml", a.program),
		Args:    cobra.NoArgs,
	}
	var scope scopeFlags
	flags := cmd.Flags()
	flags.SortFlags = false
	files := flags.StringArrayP("filename", "f", nil, "read a file, a folder, an archive, or - for standard input, instead of a cluster; repeatable")
	flags.StringVar(&scope.kubeconfig, clientcmd.RecommendedConfigPathFlag, "", "Path to the kubeconfig file")
	connection := clientcmd.RecommendedConfigOverrideFlags("")
	connection.ClusterOverrideFlags.APIServer.ShortName = "s"
	connection.ContextOverrideFlags.Namespace = clientcmd.FlagInfo{} // A stack is a whole cluster's.
	clientcmd.BindOverrideFlags(&scope.overrides, flags, connection)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		inv := inventory.New()
		if len(*files) > 0 {
			report := dump.ReadJSON(*files, a.in, func(o objects.Object, data []byte) { inv.Add(o.Kind(), data) })
			for _, unread := range report.Unread {
				inv.Note("%s", unread)
			}
			if err := errors.Join(report.Problems...); err != nil {
				return err
			}
		} else if err := readStack(cmd.Context(), &scope, inv); err != nil {
			return err
		}
		return a.writeStack(inv)
	}
	return cmd
}

// readStack reads a cluster. What it may not read is only noted.
func readStack(ctx context.Context, scope *scopeFlags, inv *inventory.Inventory) error {
	config, err := scope.connection()
	if err != nil {
		return err
	}
	cluster, err := live.Connect(ctx, config)
	if err != nil {
		return err
	}
	inv.Server, err = cluster.Version(ctx)
	if err != nil {
		inv.Note("the API server did not give its version: %v", err)
	}
	inv.ConfigMap = func(namespace, name string) (map[string]string, error) {
		return cluster.ConfigMap(ctx, namespace, name)
	}
	for _, kind := range []objects.Kind{objects.KindNode, objects.KindDeployment, objects.KindDaemonSet, objects.KindPod} {
		namespace := metav1.NamespaceAll
		if kind == objects.KindPod {
			// Only the control plane's pods have no Deployment or DaemonSet to speak for them.
			namespace = metav1.NamespaceSystem
		}
		if err := cluster.ListJSON(ctx, kind, namespace, inv.Add); err != nil {
			inv.Note("%s were not read: %v", kind.Resource(), err)
		}
	}
	return ctx.Err()
}

func (a *app) writeStack(inv *inventory.Inventory) error {
	stack, notes, err := inv.Stack()
	for _, note := range notes {
		a.note("%s", note)
	}
	if err != nil {
		return err
	}
	fmt.Fprintln(a.out, "# For `wedge qualify --stack`. What unwedge could not tell, or left out:")
	for _, note := range notes {
		fmt.Fprintf(a.out, "# - %s\n", printable(strings.Join(strings.Fields(note), " ")))
	}
	encoder := yaml.NewEncoder(a.out)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(stack), encoder.Close())
}
