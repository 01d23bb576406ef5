package trial

import (
	"context"
	"errors"
	"strings"

	"k8s.io/client-go/dynamic"

	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// playback plays a trial's schedule beside its workload. With no schedule it ends at once.
type playback struct {
	stage    *stage.Stage
	schedule *schedule.Schedule
	// programs returns those that steps can stop and start, the subject first.
	programs func() []*lane.Program
	player   *schedule.Player

	// ended is closed once nothing is held any more, and unfired then says which step did not fire.
	ended   chan struct{}
	unfired error

	witness   []*proxy.Message
	witnessed bool
	// untested is what checkWitness said in the last call of Finish.
	untested *string
}

func newPlayback(s *stage.Stage, script *schedule.Schedule, programs func() []*lane.Program) *playback {
	return &playback{stage: s, schedule: script, programs: programs, ended: make(chan struct{})}
}

// start arms the schedule, and plays it in the background.
func (p *playback) start() error {
	if p.schedule == nil {
		close(p.ended)
		return nil
	}
	world, err := p.world()
	if err != nil {
		return err
	}
	if p.player, err = p.schedule.Arm(p.stage.Tap(), world); err != nil {
		return err
	}
	resumeDeadlines := p.stage.SuspendDeadlines()
	p.stage.Go(func(ctx context.Context) error {
		defer close(p.ended)
		defer resumeDeadlines()
		err := p.player.Play(ctx)
		if _, timedOut := errors.AsType[*schedule.Timeout](err); timedOut {
			p.unfired = err
		} else if err != nil {
			// This must come before ended is closed, so that nobody judges a schedule that failed.
			p.stage.Abort(err)
		}
		return nil
	})
	return nil
}

func (p *playback) world() (schedule.World, error) {
	client, err := dynamic.NewForConfig(p.stage.Config("schedule"))
	if err != nil {
		return schedule.World{}, err
	}
	subjects := map[string]schedule.Subject{}
	for _, program := range p.programs() {
		subjects[program.Name] = schedule.Subject{Stop: program.Stop, Start: program.Start, Failover: program.Failover()}
	}
	return schedule.World{
		Touch:    func(ctx context.Context, m *proxy.Message) error { return stage.Touch(ctx, client, m) },
		Recreate: stage.Recreator(client),
		Subjects: subjects,
		Main:     p.programs()[0].Name,
		Report:   func(text string) { p.stage.Timeline().Say(record.Step, text) },
	}, nil
}

// Ended implements [oracle.Schedule].
func (p *playback) Ended() <-chan struct{} { return p.ended }

// Finish implements [oracle.Schedule].
func (p *playback) Finish(ctx context.Context) {
	if p.player != nil {
		p.player.Hurry()
	}
	p.untested = new(p.checkWitness(ctx))
}

// whyUntested says what keeps the trial from showing that the subject met the
// race. After Finish, a witness that comes later than the judge's last look does not count.
func (p *playback) whyUntested(ctx context.Context) string {
	if p.untested != nil {
		return *p.untested
	}
	return p.checkWitness(ctx)
}

func (p *playback) checkWitness(ctx context.Context) (untested string) {
	<-p.ended
	switch {
	case p.player == nil:
		return ""
	case p.unfired != nil:
		return p.unfired.Error()
	}
	if name := p.unknownClient(); name != "" {
		return "the schedule waited for the quiet of " + name + ", which is no client of this trial"
	}
	var missing []string
	p.witness, missing = p.player.Witness(ctx)
	if len(missing) > 0 {
		return "the timeline lacks the witness " + strings.Join(missing, ", ")
	}
	p.witnessed = len(p.witness) > 0
	return ""
}

// unknownClient finds a misspelt name in a quiet step, which fires all the same.
func (p *playback) unknownClient() string {
	for _, step := range p.schedule.Steps {
		if step.Quiet != "" && p.stage.Program(step.Quiet) == nil && !p.stage.HasHeard(step.Quiet) {
			return step.Quiet
		}
	}
	return ""
}

func (p *playback) fired() int {
	if p.player == nil {
		return 0
	}
	return p.player.Fired()
}

func (p *playback) blames(m *proxy.Message) bool { return p.player != nil && p.player.Blames(m) }
