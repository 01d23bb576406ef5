// Package controller is `unwedge run`: scans, and repairs if asked, at an
// interval, on whichever replica holds the lease. It polls instead of watching,
// because a stuck state is minutes old by definition and a cache of every pod
// would cost more than the scans.
package controller

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/time/rate"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/wedge-k8s/wedge/remediator/internal/live"
	"github.com/wedge-k8s/wedge/remediator/internal/repair"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// longestPass is how long a pass may take before the liveness probe fails.
const longestPass = 30 * time.Minute

// Options configure the controller.
type Options struct {
	// Rules are scanned. Those named in Repairing are also repaired.
	Rules     []rules.Rule
	Repairing []string
	// Repair also says which namespace to scan. Its Apply and Limit are the controller's to set.
	Repair   repair.Options
	Interval time.Duration
	// Rate caps the repairs of each rule in a minute.
	Rate        int
	KeepBackups time.Duration
	// LeaseNamespace is where the Lease for leader election lives; "" turns election off.
	LeaseNamespace string
	// MetricsAddress and ProbeAddress are "0" for none.
	MetricsAddress, ProbeAddress string
	Log                          *slog.Logger
}

type controller struct {
	Options
	config   *rest.Config
	metrics  *metrics
	limiters map[string]*rate.Limiter
	// logged is what the last pass said, so that each thing is logged once, not once a pass.
	logged map[string]bool
	// failures counts the failed repairs of each standing finding, by UID.
	failures map[string]int
	// passStart is in Unix seconds, and 0 between passes.
	passStart atomic.Int64
}

// Run returns when ctx ends, or with an error when the lease is lost.
func Run(ctx context.Context, config *rest.Config, o Options) error {
	if len(o.Repairing) > 0 {
		if err := repair.CheckWritable(o.Repair.Backups); err != nil {
			return err
		}
	}
	mgr, err := manager.New(config, manager.Options{
		Logger:                        logr.FromSlogHandler(o.Log.Handler()),
		Metrics:                       metricsserver.Options{BindAddress: o.MetricsAddress},
		HealthProbeBindAddress:        o.ProbeAddress,
		LeaderElection:                o.LeaseNamespace != "",
		LeaderElectionID:              "unwedge",
		LeaderElectionNamespace:       o.LeaseNamespace,
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return err
	}
	c := &controller{Options: o, config: config, metrics: newMetrics(o), limiters: map[string]*rate.Limiter{}}
	for _, name := range o.Repairing {
		c.limiters[name] = rate.NewLimiter(rate.Limit(o.Rate)/60, o.Rate)
	}
	for _, collector := range c.metrics.all() {
		if err := ctrlmetrics.Registry.Register(collector); err != nil {
			return err
		}
		defer ctrlmetrics.Registry.Unregister(collector)
	}
	if err := mgr.AddHealthzCheck("pass", c.alive); err != nil {
		return err
	}
	if err := mgr.AddReadyzCheck("ping", healthz.Ping); err != nil {
		return err
	}
	if err := mgr.Add(manager.RunnableFunc(c.loop)); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func (c *controller) alive(*http.Request) error {
	if start := c.passStart.Load(); start != 0 && time.Since(time.Unix(start, 0)) > longestPass {
		return fmt.Errorf("a pass has been running for more than %s", longestPass)
	}
	return nil
}

func (c *controller) loop(ctx context.Context) error {
	c.Log.Info("leading", "repairing", c.Repairing, "interval", c.Interval)
	for {
		start := time.Now()
		c.passStart.Store(start.Unix())
		results, errs := c.pass(ctx)
		c.passStart.Store(0)
		if ctx.Err() != nil {
			c.log(results, nil) // the errors are only those of being interrupted
			return nil
		}
		c.log(results, errs)
		c.metrics.record(results, len(errs), time.Since(start))
		select {
		case <-time.After(c.Interval):
		case <-ctx.Done():
			return nil
		}
	}
}

// pass connects afresh, which is how it comes to see CRDs that were installed later.
func (c *controller) pass(ctx context.Context) ([]repair.Result, []error) {
	cluster, err := live.Connect(ctx, c.config)
	if err != nil {
		return nil, []error{err}
	}
	findings, errs := cluster.Scan(ctx, c.Rules, c.Repair.Namespace, c.Repair.Rules)
	var results []repair.Result
	var toRepair []rules.Finding
	for _, f := range findings {
		if slices.Contains(c.Repairing, f.Rule) {
			toRepair = append(toRepair, f)
		} else {
			results = append(results, repair.Result{Finding: f, Outcome: reported, Detail: f.Advice})
		}
	}
	if len(c.Repairing) == 0 {
		return results, errs
	}

	o := c.Repair
	o.Apply = true
	o.Limit = func(f rules.Finding) string {
		if c.limiters[f.Rule].Allow() {
			return ""
		}
		return fmt.Sprintf("The rule has had its %d repairs a minute (--rate).", c.Rate)
	}
	repaired, err := repair.Run(ctx, cluster, c.failuresLast(toRepair), o)
	if err == nil {
		err = repair.Prune(o.Backups, c.KeepBackups)
	}
	if err != nil {
		errs = append(errs, err)
	}
	for _, r := range repaired {
		if r.Outcome == repair.Failed {
			c.failures[r.UID]++
		}
	}
	return append(results, repaired...), errs
}

// failuresLast keeps objects whose repair always fails from using up a rule's
// rate ahead of the others. It covers the failures that come before a backup,
// of which repair.Run has no record, and forgets objects that are no longer found.
func (c *controller) failuresLast(findings []rules.Finding) []rules.Finding {
	standing := map[string]int{}
	for _, f := range findings {
		standing[f.UID] = c.failures[f.UID]
	}
	c.failures = standing
	slices.SortStableFunc(findings, func(a, b rules.Finding) int { return standing[a.UID] - standing[b.UID] })
	return findings
}

// reported is the outcome of a finding whose rule only reports.
const reported repair.Outcome = "reported"

func (c *controller) log(results []repair.Result, errs []error) {
	logged := map[string]bool{}
	for _, r := range results {
		key := fmt.Sprint(r.UID, r.Confidence, r.Outcome, r.Detail)
		logged[key] = true
		if c.logged[key] && r.Backup == "" {
			continue
		}
		level := slog.LevelInfo
		if r.Outcome == repair.Failed || r.Outcome == repair.Tripped || r.Outcome == repair.Unverified {
			level = slog.LevelWarn
		}
		c.Log.Log(context.Background(), level, string(r.Outcome), "rule", r.Rule, "object", r.Object(), "confidence", r.Confidence,
			"since", r.Since, "evidence", r.Evidence, "remedy", r.Remedy, "detail", r.Detail, "backup", r.Backup, "recovery", r.Recovery)
	}
	for _, err := range errs {
		c.Log.Error("could not look everywhere", "error", err)
	}
	c.logged = logged
}
