package compile

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/template"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
	"github.com/wedge-k8s/wedge/internal/pause"
)

func (c *compiler) sleep(spec format.Step) action {
	duration := c.withObservations.Duration(spec.Line("sleep"), string(spec.Sleep))
	return func(ctx context.Context, t *trial) error {
		length, err := duration.Value(t.present(ctx).variable)
		if err != nil {
			return err
		}
		return pause.For(ctx, length)
	}
}

func (c *compiler) wait(spec format.Step) action {
	condition := c.withObservations.Condition(spec.Line("wait"), string(spec.Wait))
	words := c.withObservations.Text(spec.Line("for"), oneLine(string(spec.For)))
	atMost := c.withObservations.Duration(spec.Line("atMost"), string(spec.AtMost))
	return func(ctx context.Context, t *trial) error {
		present := t.present(ctx)
		what, err := words.Fill(present.variable)
		if err != nil {
			return err
		}
		what = cmp.Or(what, "`"+condition.String()+"`")
		if spec.AtMost == "" {
			return await(ctx, ctx, t, what, condition)
		}
		patience, err := atMost.Value(present.variable)
		if err != nil {
			return err
		}
		waiting, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		return await(ctx, waiting, t, what, condition)
	}
}

// await returns when the condition holds, or when waiting ends before ctx does.
func await(ctx, waiting context.Context, t *trial, what string, condition *template.Expression) error {
	var failure error
	err := t.Until(waiting, what, func() (bool, error) {
		holds, err := condition.Holds(t.present(ctx).variable)
		failure = nil
		if template.IsFailure(err) {
			failure = err
			return false, nil
		}
		return holds, err
	})
	_, overdue := errors.AsType[*stage.Overdue](err)
	switch {
	case overdue && failure != nil:
		// The file may be at fault, so this is no stall of the subject's.
		return fmt.Errorf("%w, and still did at the deadline", failure)
	case errors.Is(err, context.DeadlineExceeded) && waiting.Err() != nil:
		return context.Cause(ctx)
	}
	return err
}
