package command

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Each look runs the proofs. Without news from the cluster, looks are frequent only while something that does not work
// yet is changing.
const (
	quickLook  = 2 * time.Second
	steadyLook = 15 * time.Second
)

// watch prints the status whenever it changes. It outlasts an outage, and its exit status is that of the last look.
func (a *app) watch(ctx context.Context, op operation[report.Status]) error {
	config, err := a.connection.config()
	if err != nil {
		return show(a, op, nil, nil, err)
	}
	client, err := a.newEngine(config, lifecycle.Options{Catalog: a.catalog})
	if err != nil {
		return show(a, op, nil, nil, err)
	}
	last, pause, verdict, changed := "", steadyLook, errReported, client.Changes(ctx)
	for {
		status, failure := op.within(ctx, target{config, client})
		if ctx.Err() != nil {
			return verdict
		}
		if isBadInput(failure) {
			return failure
		}
		verdict = errReported
		if failure == nil && op.passed(status) {
			verdict = nil
		}
		pause = min(2*pause, steadyLook)
		if now := essence(status, failure); now != last {
			if err := a.printLook(op, status, failure, last == ""); err != nil {
				return err
			}
			last, pause = now, quickLook
		}
		if verdict == nil {
			pause = steadyLook
		}
		select {
		case <-ctx.Done():
			return verdict
		case <-changed:
		case <-a.after(pause):
		}
	}
}

func (a *app) printLook(op operation[report.Status], status *report.Status, failure error, first bool) error {
	text := a.text(a.Out)
	switch {
	case a.format == output.Human:
		if !first {
			text.Line("")
		}
		text.Line("== %s", time.Now().UTC().Format(time.RFC3339))
		if status != nil {
			op.view.Text(text, status)
		}
		if failure != nil {
			text.Failure(failure)
		}
		return text.Flush()
	case a.format == output.YAML && !first:
		text.Line("---")
		if err := text.Flush(); err != nil {
			return err
		}
	}
	if failure != nil {
		return output.EncodeFailure(a.Out, a.format, status, failure)
	}
	return a.format.Encode(a.Out, status)
}

// essence leaves out the wording of findings, proofs and errors, which holds ages and ports that differ at every look.
func essence(status *report.Status, failure error) string {
	if found, ok := errors.AsType[*report.FindingError](failure); ok {
		return string(found.Finding.Code)
	}
	if failure != nil {
		return "failed"
	}
	bare := *status
	bare.Addons = slices.Clone(status.Addons)
	for i, state := range status.Addons {
		bare.Addons[i].Findings, bare.Addons[i].Proofs = nil, nil
		for _, proof := range state.Proofs {
			bare.Addons[i].Proofs = append(bare.Addons[i].Proofs, report.Proof{Name: proof.Name, Verdict: proof.Verdict})
		}
		for _, f := range state.Findings {
			bare.Addons[i].Findings = append(bare.Addons[i].Findings, addon.Finding{Code: f.Code, Severity: f.Severity, Object: f.Object})
		}
	}
	encoded, err := json.Marshal(bare)
	return fmt.Sprint(string(encoded), err)
}
