package command

import (
	"context"
	"errors"
	"fmt"

	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/lifecycle/report"
)

// The exit statuses.
const (
	// ExitOK means done and working.
	ExitOK = 0
	// ExitFailed means failed, blocked or not working.
	ExitFailed = 1
	// ExitUsage means bad usage or input, with nothing changed.
	ExitUsage = 2
)

// errReported ends a command whose result already says what is wrong.
var errReported = errors.New("the result reports a failure")

var errInterruptedEarly = errors.New("interrupted; no cluster was changed")

func usagef(format string, args ...any) error {
	return &report.InputError{Message: fmt.Sprintf(format, args...)}
}

// badInput marks an error as the user's to correct. It keeps nil.
func badInput(err error) error {
	if err == nil {
		return nil
	}
	return &report.InputError{Message: err.Error()}
}

func isBadInput(err error) bool {
	_, is := errors.AsType[*report.InputError](err)
	return is
}

// run returns the exit status. When ctx ends, work on a cluster stops in order.
// Other work, such as parsing a file or waiting for stdin, takes no context, and is left to end with the process.
func (a *app) run(ctx context.Context, args []string) int {
	status := make(chan int, 1)
	go func() { status <- a.runCommand(ctx, args) }()
	select {
	case code := <-status:
		return code
	case <-ctx.Done():
	}
	if a.connection.opened.Load() {
		return <-status
	}
	text := output.NewText(a.Err, output.Invocation{})
	text.Error(errInterruptedEarly.Error())
	_ = text.Flush() // The exit status still tells.
	return ExitFailed
}

// runCommand is the one place where errors become exit statuses.
func (a *app) runCommand(ctx context.Context, args []string) int {
	root := a.rootCommand()
	fitHelp(root, a.Out.Width)
	root.SetArgs(append([]string{}, args...)) // Cobra reads os.Args in place of nil.
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return ExitOK
	}
	if errors.Is(err, errReported) {
		return ExitFailed
	}
	text := a.text(a.Err)
	text.Failure(err)
	if !a.parsed {
		text.Line("See %s --help", cmd.CommandPath())
	}
	_ = text.Flush() // The exit status still tells.
	if !a.parsed || isBadInput(err) {
		return ExitUsage
	}
	return ExitFailed
}
