package command

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
)

// operation is what a command does to one cluster, and how its result is shown.
type operation[T any] struct {
	// do may return a result beside an error. Both are shown.
	do func(context.Context, engine) (*T, error)
	// succeeded may be nil, for a result that is never a failure.
	succeeded func(*T) bool
	view      output.View[T]
	// timeout bounds the work on each cluster. It is zero for an operation that keeps its own time.
	timeout time.Duration
}

// execute runs an operation on the cluster, or on the fleet if the flags name one, and prints the result.
// The flags may be nil.
func execute[T any](ctx context.Context, a *app, fleet *fleetFlags, op operation[T]) error {
	if err := a.refuseSlips(ctx, fleet); err != nil {
		return err
	}
	if fleet.several() {
		return executeOnFleet(ctx, a, fleet, op)
	}
	result, shown, err := executeOnOne(ctx, a, op)
	return show(a, op, result, shown, err)
}

// executeOnOne also returns which steps the reader of stdout has seen as progress.
func executeOnOne[T any](ctx context.Context, a *app, op operation[T]) (result *T, shown func(report.Step) bool, err error) {
	config, err := a.connection.config()
	if err != nil {
		return nil, nil, err
	}
	progress, stop := a.startProgress(ctx)
	defer stop()
	result, err = op.on(ctx, a, config, func(news report.Progress) { progress.Report("", news) })
	if a.Out.Shares(a.Err) {
		shown = progress.Shown
	}
	return result, shown, err
}

func (a *app) startProgress(ctx context.Context) (progress *output.Progress, stop func()) {
	progress = output.StartProgress(a.Err, append(a.catalog.Names(), a.names()...))
	noted := make(chan struct{})
	forget := context.AfterFunc(ctx, func() {
		progress.Note("Stopping. Press Ctrl-C again to exit at once.")
		close(noted)
	})
	return progress, func() {
		if !forget() {
			<-noted
		}
		progress.Stop()
	}
}

var errInterrupted = errors.New("interrupted; what was done stays done, and the same command, run again, finishes the rest")

func (op operation[T]) on(ctx context.Context, a *app, config *rest.Config, progress func(report.Progress)) (*T, error) {
	if op.view.Whole {
		progress = func(report.Progress) {} // A plan does nothing, and is printed in full.
	}
	client, err := a.newEngine(config, lifecycle.Options{Catalog: a.catalog, Progress: progress})
	if err != nil {
		return nil, err
	}
	return op.within(ctx, client)
}

func (op operation[T]) within(ctx context.Context, e engine) (*T, error) {
	bounded := ctx
	if op.timeout > 0 {
		var cancel context.CancelFunc
		bounded, cancel = context.WithTimeout(ctx, op.timeout)
		defer cancel()
	}
	result, err := op.do(bounded, e)
	switch {
	case err == nil:
	case ctx.Err() != nil && op.timeout > 0:
		err = errors.New("interrupted")
	case ctx.Err() != nil:
		err = errInterrupted
	case bounded.Err() != nil:
		err = fmt.Errorf("no answer within %s, which --timeout can raise: %w", op.timeout, err)
	}
	return result, err
}

func (op operation[T]) passed(result *T) bool {
	return result != nil && (op.succeeded == nil || op.succeeded(result))
}

// show prints the result, if there is one, and returns what decides the exit status.
func show[T any](a *app, op operation[T], result *T, shown func(report.Step) bool, failure error) error {
	var err error
	switch {
	case result == nil && (a.format == output.Human || isBadInput(failure)):
	case a.format == output.Human:
		text := a.text(a.Out)
		text.Shown = shown
		op.view.Text(text, result)
		err = text.Flush()
	case failure != nil:
		err = output.EncodeFailure(a.Out, a.format, result, failure)
	default:
		err = a.format.Encode(a.Out, result)
	}
	err = errors.Join(failure, err)
	if err == nil && !op.passed(result) {
		return errReported
	}
	return err
}

// showFailure is show for a failure that comes before any operation.
func (a *app) showFailure(failure error) error {
	return show(a, operation[report.Result]{}, nil, nil, failure)
}

// reading completes a command that prints what it reads from one cluster.
func reading[T any](
	a *app, cmd *cobra.Command, text func(*output.Text, *T), read func(ctx context.Context, e engine, args []string) (*T, error),
) *cobra.Command {
	timeout := readTimeout(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		do := func(ctx context.Context, e engine) (*T, error) { return read(ctx, e, args) }
		return execute(cmd.Context(), a, nil, operation[T]{do: do, view: output.View[T]{Text: text}, timeout: *timeout})
	}
	return cmd
}

// readTimeout adds --timeout to a command that only reads.
func readTimeout(cmd *cobra.Command) *time.Duration {
	timeout := positiveDuration(time.Minute)
	cmd.Flags().Var(&timeout, "timeout", "how long to wait for a cluster's answer")
	return (*time.Duration)(&timeout)
}

// positiveDuration is a flag that cannot be zero, which could mean either no wait or no limit.
type positiveDuration time.Duration

func (d *positiveDuration) String() string { return time.Duration(*d).String() }

func (d *positiveDuration) Type() string { return "DURATION" }

func (d *positiveDuration) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed <= 0 {
		return errors.New("write a time above zero with its unit, such as 90s or 10m")
	}
	*d = positiveDuration(parsed)
	return nil
}
