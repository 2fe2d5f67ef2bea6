package command

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (a *app) rightsizeObserveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "observe",
		Short: "Make a VPA in the mode Off for each workload that has none",
		Long: `Make a VPA in the mode Off for each workload that has none.

Each aims at the one owner through which VPA reaches the pods, and is deleted with it. Where no VPA can
work, the command says why. It changes no pod, and no VPA that is not its own. The manager does the same,
for new workloads too, in the namespaces labelled addonctl.dev/rightsize=observe.`,
		Example: `  addonctl rightsize observe -n shop
  addonctl rightsize observe -A -l tier=web --dry-run`,
		Args: atMost(0),
	}
	flags := addScopeFlags(cmd)
	dryRun := cmd.Flags().Bool("dry-run", false, "print the VPAs that would be made, and change nothing")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		scope, err := a.scope(flags)
		if err != nil {
			return err
		}
		return a.size(cmd.Context(), (*output.Text).Observed, func(ctx context.Context, e engine) (*report.Sizing, error) {
			return e.Observe(ctx, scope, *dryRun)
		})
	}
	return cmd
}

func (a *app) rightsizeApplyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply [VPA]...",
		Short: "Let VPA act, and step back if that hurts",
		Long: `Let VPA act, and step back if that hurts.

It takes the VPAs that observe has made, or those that you name. It first shows which pods would be resized
in place, evicted or blocked, and leaves out each request whose advice is withheld. Then it switches on one
VPA at a time, and watches its pods. On an OOM kill, a restart, or a pod that stays Pending or unready, it
gives that workload its earlier mode and requests, stops, and exits 1.

It needs a proven webhook. After an interruption, run it again. A VPA that Git owns gets a patch instead.`,
		Example: `  addonctl rightsize apply -n shop --dry-run
  addonctl rightsize apply -n shop

  # One VPA, also if someone else has made it
  addonctl rightsize apply -n shop web --soak 30m

  # Without a terminal
  addonctl rightsize apply -A --parallel 4 --yes`,
	}
	flags := addScopeFlags(cmd)
	minHistory := minHistoryFlag(cmd)
	o := lifecycle.ResizeOptions{Soak: 10 * time.Minute}
	cmd.Flags().Var((*positiveDuration)(&o.Soak), "soak", "how long to watch each workload after its last pod has changed")
	cmd.Flags().IntVar(&o.Parallel, "parallel", 1, "change `N` workloads at a time")
	addStepTimeout(cmd, &o.Timeout)
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "print the plan, and change nothing")
	yes := cmd.Flags().BoolP("yes", "y", false, "go on without asking")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if o.Selection, err = a.selection(flags, args); err != nil {
			return err
		}
		switch {
		case o.Parallel < 1:
			return usagef("--parallel must be 1 or more")
		case !*yes && !o.DryRun && !isTerminal(a.In):
			return usagef("apply resizes or evicts running pods, and has no terminal to ask on; add --yes, or --dry-run to see the plan")
		}
		o.MinHistory = *minHistory
		view := (*output.Text).ResizePlan
		o.Confirm = func(plan *report.Sizing) error {
			view = func(t *output.Text, s *report.Sizing) { t.Resized(s, plan) }
			return a.confirmResize(cmd.Context(), plan, o, *yes)
		}
		return a.size(cmd.Context(), func(t *output.Text, s *report.Sizing) { view(t, s) },
			func(ctx context.Context, e engine) (*report.Sizing, error) { return e.Resize(ctx, o) })
	}
	return cmd
}

func (a *app) rightsizeUndoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo [VPA]...",
		Short: "Give VPAs their earlier modes, and running pods their earlier requests",
		Long: `Give VPAs their earlier modes, and running pods their earlier requests.

Switching a VPA to Off leaves its pods as they are. This command also resizes them in place, or else evicts
them one at a time, within their disruption budgets. After an interruption, run it again.`,
		Example: `  addonctl rightsize undo -n shop
  addonctl rightsize undo -n shop web

  # Also delete the VPAs that observe has made, and with them their history
  addonctl rightsize undo -A --remove`,
	}
	flags := addScopeFlags(cmd)
	var o lifecycle.UndoResizeOptions
	cmd.Flags().BoolVar(&o.Remove, "remove", false, "also delete the VPAs that observe has made")
	addStepTimeout(cmd, &o.Timeout)
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "print what would be restored, and change nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if o.Selection, err = a.selection(flags, args); err != nil {
			return err
		}
		return a.size(cmd.Context(), (*output.Text).Undone, func(ctx context.Context, e engine) (*report.Sizing, error) {
			return e.UndoResize(ctx, o)
		})
	}
	return cmd
}

func addStepTimeout(cmd *cobra.Command, timeout *time.Duration) {
	*timeout = 5 * time.Minute
	cmd.Flags().Var((*positiveDuration)(timeout), "timeout", "how long to wait for the next pod to change, or to be ready")
}

func (a *app) size(
	ctx context.Context, text func(*output.Text, *report.Sizing), do func(context.Context, engine) (*report.Sizing, error),
) error {
	return execute(ctx, a, nil, operation[report.Sizing]{
		do: do, succeeded: func(s *report.Sizing) bool { return s.Succeeded }, view: output.View[report.Sizing]{Text: text},
	})
}

// selection takes each VPA as NAME, or as kubectl prints it.
func (a *app) selection(flags *scopeFlags, args []string) (selection lifecycle.VPASelection, err error) {
	if len(args) > 0 && flags.allNamespaces {
		return selection, usagef("a VPA is named within one namespace; use -n in place of -A")
	}
	for _, word := range args {
		name := word
		if strings.Contains(word, "/") {
			key, err := parseAutoscaler(word)
			if err != nil || key.Kind != snapshot.KindVPA {
				return selection, usagef("%.80q names no VPA; write NAME or vpa/NAME", word)
			}
			name = key.Name
		}
		selection.Names = append(selection.Names, name)
	}
	selection.Scope, err = a.scope(flags)
	return selection, err
}

func isTerminal(in io.Reader) bool {
	file, isFile := in.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

var errDeclined = errors.New("not confirmed; nothing was changed")

// confirmResize shows the plan beside the progress, which leaves stdout to the result.
func (a *app) confirmResize(ctx context.Context, plan *report.Sizing, o lifecycle.ResizeOptions, yes bool) error {
	text := a.text(a.Err)
	text.ResizePlan(plan)
	text.Line("Each is watched for %s, %d at a time.", o.Soak, o.Parallel)
	text.Line("")
	if err := text.Flush(); err != nil || yes {
		return err
	}
	if _, err := fmt.Fprint(a.Err, "Go on? [y/N] "); err != nil {
		return err
	}
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.In).ReadString('\n') // The end of the input is no yes.
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answers:
		if answer != "y" && answer != "yes" {
			return errDeclined
		}
		return nil
	}
}
