package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// touchClient is the client that makes a schedule's touches.
const touchClient = "schedule"

type proxyOptions struct {
	kubeconfig, context, schedule, client, out string
	once, verbose                              bool
}

func proxyCommand() *cobra.Command {
	var o proxyOptions
	cmd := &cobra.Command{
		Use:   "proxy --kubeconfig FILE --schedule FILE",
		Short: "Play a schedule in front of a test cluster of your own",
		Long: `Put the proxy before the cluster that --kubeconfig names, and print a kubeconfig for a
controller in any language. The schedule starts at the controller's first request. The
proxy serves until Ctrl-C or SIGTERM, or with --once until the schedule is over.

Exit status: 0 every step fired and the witness was seen, 3 not so, 2 a wrong call.`,
		Example: `  wedge proxy --kubeconfig test.yaml --schedule race.yaml --out proxied.yaml &
  KUBECONFIG=proxied.yaml ./my-controller`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return o.serve(cmd.Context(), cmd.OutOrStdout(), newProgress(cmd.ErrOrStderr()))
		},
	}
	f := cmd.Flags()
	f.StringVar(&o.kubeconfig, "kubeconfig", "", "the test cluster's kubeconfig `file`; there is no default")
	f.StringVar(&o.context, "context", "", "its `context` (default the current one)")
	f.StringVar(&o.schedule, "schedule", "", "the schedule's `file`; without one the proxy only passes traffic on")
	f.StringVar(&o.client, "client", "controller", "what the schedule calls the client")
	f.StringVar(&o.out, "out", "", "write the new kubeconfig to this `file`, removed on exit, and not to standard output")
	f.BoolVar(&o.once, "once", false, "exit when the schedule is over")
	f.BoolVarP(&o.verbose, "verbose", "v", false, "print every answer and watch event")
	return cmd
}

func (o proxyOptions) serve(ctx context.Context, stdout io.Writer, progress *progress) (err error) {
	if o.kubeconfig == "" {
		return errors.New("--kubeconfig must name a test cluster: wedge never picks one for you")
	}
	var script *schedule.Schedule
	if o.schedule != "" {
		if script, err = plan.LoadSchedule(harness.Scenario{Name: "proxy"}, o.schedule); err != nil {
			return err
		}
		for _, name := range script.Clients() {
			if name != o.client && name != touchClient {
				progress.Say(fmt.Sprintf("the schedule names the client %q, but this proxy serves only %q: see --client", name, o.client))
			}
		}
	}
	p, err := o.start()
	if err != nil {
		return err
	}
	defer func() { _ = p.Close() }()
	connected, connect := context.WithCancel(ctx)
	defer connect()
	tap := p.Tap(proxy.TapOptions{Record: func(m *proxy.Message) {
		connect()
		if o.verbose && m.Kind != proxy.Request {
			progress.Say(strings.TrimSuffix(fmt.Sprintf("%s %d", m, m.Status), " 0"))
		}
	}})
	var player *schedule.Player
	if script != nil {
		toucher, err := dynamic.NewForConfig(p.Config(touchClient))
		if err != nil {
			return err
		}
		touch := func(ctx context.Context, m *proxy.Message) error { return stage.Touch(ctx, toucher, m) }
		if player, err = script.Arm(tap, schedule.World{Touch: touch, Recreate: stage.Recreator(toucher), Report: progress.Say}); err != nil {
			return err
		}
	}
	kubeconfig, err := proxy.Kubeconfig(p.Config(o.client))
	if err != nil {
		return err
	}
	if o.out == "" {
		_, err = stdout.Write(kubeconfig)
	} else {
		err = writeNewFile(o.out, kubeconfig, 0o600)
	}
	if err != nil {
		return err
	}
	if o.out != "" {
		defer func() { _ = os.Remove(o.out) }()
	}
	progress.Say("the proxy is up, until Ctrl-C")
	if player == nil {
		<-ctx.Done()
		return nil
	}
	<-connected.Done()
	return o.play(ctx, player, len(script.Steps), progress)
}

func (o proxyOptions) start() (*proxy.Proxy, error) {
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: o.kubeconfig}).Load()
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*file, o.context, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.kubeconfig, err)
	}
	return proxy.Start(config)
}

func (o proxyOptions) play(ctx context.Context, player *schedule.Player, steps int, progress *progress) error {
	err := player.Play(ctx)
	if _, timedOut := errors.AsType[*schedule.Timeout](err); err != nil && !timedOut && ctx.Err() == nil {
		return err
	}
	player.Hurry()
	if !o.once {
		<-ctx.Done()
	}
	progress.Say(fmt.Sprintf("%d of %d steps fired", player.Fired(), steps))
	_, missing := player.Witness(ctx)
	if len(missing) > 0 {
		progress.Say("the witness was not seen: " + strings.Join(missing, ", "))
	}
	if len(missing) > 0 || player.Fired() < steps {
		return exitStatus(exitInconclusive)
	}
	return nil
}
