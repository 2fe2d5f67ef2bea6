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

// Each check runs the proofs. So checks are frequent only while an add-on that does not work is changing.
// An event from the cluster starts one at once.
const (
	quickInterval  = 2 * time.Second
	steadyInterval = 15 * time.Second
)

// watch prints the status whenever it changes. It outlasts an outage, and its exit status is that of the last check.
func (a *app) watch(ctx context.Context, op operation[report.Status]) error {
	if err := a.refuseSlips(ctx, nil); err != nil {
		return err
	}
	config, err := a.connection.config()
	if err != nil {
		return show(a, op, nil, nil, err)
	}
	client, err := a.newEngine(config, lifecycle.Options{Catalog: a.catalog})
	if err != nil {
		return show(a, op, nil, nil, err)
	}
	last, pause, outcome, changed := "", steadyInterval, errReported, client.Changes(ctx)
	for {
		status, failure := op.within(ctx, client)
		if ctx.Err() != nil {
			return outcome
		}
		if isBadInput(failure) {
			return failure
		}
		outcome = errReported
		if failure == nil && op.passed(status) {
			outcome = nil
		}
		pause = min(2*pause, steadyInterval)
		if now := fingerprint(status, failure); now != last {
			if err := a.printStatus(op, status, failure, last == ""); err != nil {
				return err
			}
			last, pause = now, quickInterval
		}
		if outcome == nil {
			pause = steadyInterval
		}
		select {
		case <-ctx.Done():
			return outcome
		case <-changed:
		case <-a.after(pause):
		}
	}
}

func (a *app) printStatus(op operation[report.Status], status *report.Status, failure error, first bool) error {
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

// fingerprint leaves out the wording of findings, proofs and errors, which holds ages and ports that differ at every check.
func fingerprint(status *report.Status, failure error) string {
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
