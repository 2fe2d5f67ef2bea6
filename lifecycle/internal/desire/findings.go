package desire

import (
	"fmt"
	"strings"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

func (r *resolver) rolledBack(rejected *record.Rejection) *addon.Finding {
	proven := r.Record.Proven
	what := "the change of " + strings.Join(record.Changed(proven.Spec, rejected.Spec), ", ")
	if rejected.Spec.Version != proven.Spec.Version && rejected.Version != proven.Version {
		what = fmt.Sprintf("the move from %s %s to %s", r.Def.Title, proven.Version, rejected.Version)
	}
	name := shell.Quote(r.Def.Name)
	return r.finding(addon.ChangeRolledBack, addon.Error,
		fmt.Sprintf("%s was rolled back (%s, %s): %s", what, rejected.Cause.Code, rejected.Cause.Object, rejected.Cause.Message),
		fmt.Sprintf("drop the change: addonctl rollback %s\nor cure the cause and try it again: addonctl reconcile %s --retry", name, name))
}

func (r *resolver) postponed(p *record.Postponement) *addon.Finding {
	what := "the move to this addonctl's chart"
	if proven := r.Record.Proven; p.Version != proven.Version {
		what = fmt.Sprintf("the move from %s %s to %s", r.Def.Title, proven.Version, p.Version)
	}
	return r.finding(addon.ChangeRolledBack, addon.Error,
		fmt.Sprintf("%s was rolled back (%s, %s): %s", what, p.Cause.Code, p.Cause.Object, p.Cause.Message),
		fmt.Sprintf("cure the cause; the first pass after %s tries again, or at once: addonctl reconcile %s --retry",
			p.RetryAt.UTC().Format(time.RFC3339), shell.Quote(r.Def.Name)))
}

func (r *resolver) finding(code addon.Code, severity addon.Severity, message, remedy string) *addon.Finding {
	return &addon.Finding{Code: code, Severity: severity, Object: AddonRef(r.Def), Message: message, Remedy: remedy}
}

func (r *resolver) note(code addon.Code, severity addon.Severity, message, remedy string) {
	r.out.Notes = append(r.out.Notes, *r.finding(code, severity, message, remedy))
}

func (r *resolver) block(code addon.Code, message, remedy string) {
	r.out.Blockers = append(r.out.Blockers, *r.finding(code, addon.Error, message, remedy))
}
