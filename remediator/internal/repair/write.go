package repair

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/wedge-k8s/wedge/remediator/internal/live"
	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

const changed = "It changed after it was read. The next run will judge it afresh."

// prepare judges a finding again and backs its target up. If there is to be no
// write, it ends the result and returns nil.
func (p pass) prepare(ctx context.Context, r *Result) *attempt {
	view := recheckView{p.cluster.Fresh(ctx), p.pods}
	f := r.Recheck(view, p.Rules)
	switch {
	case ctx.Err() != nil:
		r.end(Deferred, "Interrupted.")
		return nil
	case view.Err() != nil:
		r.end(Failed, view.Err().Error())
		return nil
	case f == nil:
		r.end(Resolved, "")
		return nil
	}
	r.Finding = *f

	// Another process may have repaired it since this pass began.
	earlier, err := p.backups.list()
	if err != nil {
		r.end(Failed, noBackup(err))
		return nil
	}
	if !r.mayRepair(earlier) {
		return nil
	}

	object, err := view.JSON(f.Plan.Target)
	if errors.Is(err, live.ErrChanged) {
		r.end(Changed, changed)
		return nil
	} else if err != nil {
		r.end(Failed, err.Error())
		return nil
	}
	backup, err := p.backups.save(f, object)
	if err != nil {
		r.end(Failed, noBackup(err))
		return nil
	}
	return backup
}

func noBackup(err error) string { return "nothing was written, for lack of a backup: " + err.Error() }

// write takes a finding as far as its last write and its Event; verify goes on from there.
func (p pass) write(ctx context.Context, r *Result, backup *attempt) {
	sent, err := p.send(ctx, r.Plan)
	lostRace := errors.Is(err, live.ErrChanged)
	failure := fmt.Sprintf("write %d of %d: %v", sent+1, len(r.Plan.Writes), err)
	switch {
	case sent == 0 && lostRace:
		backup.discard()
		if p.isGone(ctx, &r.Finding) {
			r.end(Resolved, "")
		} else {
			r.end(Changed, changed)
		}
		return
	case sent == 0 && err != nil && p.wasRefused(ctx, r.Plan.Target, err):
		r.Backup = backup.keepAsFailed()
		r.end(Failed, failure)
		return
	}

	r.mayHaveWritten = true
	r.Backup = backup.keep()
	switch {
	// The object's own controller often takes the last step, once the first has woken it.
	case err == nil || lostRace && p.isGone(ctx, &r.Finding):
		r.end(Unverified, "")
		p.record(ctx, r, live.ReasonRepaired, r.Remedy)
	case sent == 0:
		r.end(Failed, failure)
		p.record(ctx, r, live.ReasonIncomplete, "This write may or may not have gone through: "+r.Remedy)
	case lostRace:
		r.end(Changed, doneSoFar(r.Plan, sent)+" "+changed)
		p.record(ctx, r, live.ReasonIncomplete, doneSoFar(r.Plan, sent)+" The object changed before the next write.")
	default:
		r.end(Failed, failure+". "+doneSoFar(r.Plan, sent))
		p.record(ctx, r, live.ReasonIncomplete, doneSoFar(r.Plan, sent)+" The next write failed.")
	}
}

// send sends a plan's writes, each conditional on the result of the one
// before, and returns how many went through.
func (p pass) send(ctx context.Context, plan *rules.Plan) (sent int, err error) {
	version := plan.Target.Metadata().ResourceVersion
	for i, w := range plan.Writes {
		version, err = p.cluster.Write(ctx, plan.Target, version, w)
		if err != nil {
			return i, err
		}
	}
	return len(plan.Writes), nil
}

func doneSoFar(plan *rules.Plan, sent int) string {
	var done []string
	for _, w := range plan.Writes[:sent] {
		done = append(done, w.Done)
	}
	return strings.Join(done, " ")
}

// wasRefused reports whether a write that failed is known to have changed
// nothing. After a timeout or a lost answer it may still be on its way.
func (p pass) wasRefused(ctx context.Context, target objects.Object, err error) bool {
	answer, answered := errors.AsType[*apierrors.StatusError](err)
	switch {
	case !answered || answer.ErrStatus.Code == http.StatusGatewayTimeout || answer.ErrStatus.Code == http.StatusBadGateway:
		return false
	case answer.ErrStatus.Code < http.StatusInternalServerError:
		return true
	}
	m := target.Metadata()
	now, presence := p.cluster.Fresh(ctx).Get(target.Kind(), m.Namespace, m.Name)
	return presence == objects.Present && now.Metadata().ResourceVersion == m.ResourceVersion
}

func (p pass) isGone(ctx context.Context, f *rules.Finding) bool {
	view := p.cluster.Fresh(ctx)
	return rules.NewVerifier(view, p.Rules).Gone(f) && view.Err() == nil
}

// record leaves an Event. The repair stands without one, and says so.
func (p pass) record(ctx context.Context, r *Result, reason, done string) {
	if err := p.cluster.Event(ctx, r.Finding, reason, done); err != nil {
		r.Detail = strings.TrimSpace(r.Detail + " No Event could be left: " + err.Error())
	}
}
