package command

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/cmd/addonctl/internal/input"
	"addonctl.dev/addonctl/rightsize"
)

func (a *app) rightsizeCommand() *cobra.Command {
	return parent("rightsize", "Give workloads the requests that they need, from VPA's recommendations",
		a.rightsizeObserveCommand(), a.rightsizeReportCommand(), a.rightsizePatchCommand(), a.rightsizeApplyCommand(), a.rightsizeUndoCommand())
}

// scopeFlags select the workloads of a rightsize command.
type scopeFlags struct {
	cmd           *cobra.Command
	namespace     string
	allNamespaces bool
	selector      string
}

func addScopeFlags(cmd *cobra.Command) *scopeFlags {
	f := &scopeFlags{cmd: cmd}
	cmd.Flags().StringVarP(&f.namespace, "namespace", "n", "", "take the workloads of this `NAMESPACE`")
	cmd.Flags().BoolVarP(&f.allNamespaces, "all-namespaces", "A", false, "take those of every namespace")
	cmd.Flags().StringVarP(&f.selector, "selector", "l", "", "take only the workloads whose labels match this `SELECTOR`, such as tier=web")
	complete(cmd, "namespace", cobra.NoFileCompletions)
	complete(cmd, "selector", cobra.NoFileCompletions)
	return f
}

// given returns what the flags say. Without -n, that is every namespace.
func (f *scopeFlags) given() (rightsize.Scope, error) {
	if err := refuseEmpty(f.cmd.Flags(), "namespace", "selector"); err != nil {
		return rightsize.Scope{}, err
	}
	if f.allNamespaces && f.namespace != "" {
		return rightsize.Scope{}, usagef("-n and -A cannot go together; keep one")
	}
	scope := rightsize.Scope{Namespace: f.namespace}
	if f.selector != "" {
		selector, err := labels.Parse(f.selector)
		if err != nil {
			return rightsize.Scope{}, usagef("-l %.80q is no label selector, such as tier=web or 'tier in (web,api)': %v", f.selector, err)
		}
		scope.Selector = selector
	}
	return scope, badInput(input.CheckNamespace(f.namespace))
}

// scope is the scope on one cluster. Without -n or -A, that is the kubeconfig's namespace.
func (a *app) scope(f *scopeFlags) (rightsize.Scope, error) {
	scope, err := f.given()
	if err != nil || scope.Namespace != "" || f.allNamespaces {
		return scope, err
	}
	// A kubeconfig that cannot be read is reported when the connection is made.
	scope.Namespace, _, _ = a.connection.flags.ToRawKubeConfigLoader().Namespace()
	return scope, nil
}

// minHistoryFlag adds --min-history.
func minHistoryFlag(cmd *cobra.Command) *time.Duration {
	history := historyLength(rightsize.DefaultMinHistory)
	cmd.Flags().Var(&history, "min-history", "advise a reduction only after this much history, such as 3d, 36h or 0")
	complete(cmd, "min-history", cobra.NoFileCompletions)
	return (*time.Duration)(&history)
}

// historyLength is a flag that also takes days, and may be zero.
type historyLength time.Duration

const dayLength = 24 * time.Hour

func (h *historyLength) String() string {
	return fmt.Sprintf("%gd", float64(*h)/float64(dayLength))
}

func (h *historyLength) Type() string { return "DURATION" }

func (h *historyLength) Set(text string) error {
	length, err := time.ParseDuration(text)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		var days float64
		days, err = parseAmount(number)
		length = time.Duration(min(days, 1e5) * float64(dayLength))
	}
	if err != nil || length < 0 {
		return errors.New("write a time with its unit, such as 3d or 36h, or 0")
	}
	*h = historyLength(length)
	return nil
}

// parseAmount reads a number that is finite and not below zero.
func parseAmount(text string) (float64, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || number < 0 || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, fmt.Errorf("%.40q is no number of 0 or more", text)
	}
	return number, nil
}
