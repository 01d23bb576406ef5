package lane

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/reports/record"
)

// nodesPerLane is how many trials of a per-node subject share a control plane.
const nodesPerLane = 10

// perNodeHosting installs the subject afresh for each trial, on a node that bears the trial's name.
type perNodeHosting struct{ name string }

func (perNodeHosting) TrialsPerLane() int { return nodesPerLane }

func (perNodeHosting) CanShare(_, _ Build) bool { return true }

func (h perNodeHosting) CheckUpgrade() error {
	return fmt.Errorf("wedge cannot swap a node's %s while the node runs", h.name)
}

func (perNodeHosting) newHost(l *Lane) host { return perNodeHost{l} }

type perNodeHost struct{ lane *Lane }

func (perNodeHost) warmUp(context.Context, Build) error { return nil }

func (perNodeHost) close() error { return nil }

func (h perNodeHost) lend(ctx context.Context, request Request) (Loan, error) {
	site := clusters.Site{Binary: request.Build.Binary, Args: request.Build.Args, Node: request.Trial, Act: request.Act}
	subject, err := h.lane.install(ctx, h.lane.config.Scenario.Subject, site, newLog())
	if err != nil {
		return nil, err
	}
	return nodeLoan{subject, request.Trial}, nil
}

type nodeLoan struct {
	subject *Program
	trial   string
}

func (n nodeLoan) Subject() *Program { return n.subject }

// Started is false, since the workload starts a node's subject.
func (nodeLoan) Started() bool { return false }

// Concerns keeps one trial's repair away from another's control on the same cluster.
func (n nodeLoan) Concerns(namespace, name string) bool {
	return strings.Contains(namespace, n.trial) || strings.Contains(name, n.trial)
}

func (n nodeLoan) Upgrade(context.Context, Build) error {
	return perNodeHosting{n.subject.Name}.CheckUpgrade()
}

func (n nodeLoan) End(ctx context.Context, outcome record.Outcome) bool {
	if n.subject.Close() != nil {
		return false
	}
	if !wentWrong(outcome) {
		return true
	}
	l := n.subject.lane
	alive := !slices.ContainsFunc(l.companions, func(p *Program) bool { return p.Err() != nil })
	return alive && l.Diagnose(ctx) == nil
}
