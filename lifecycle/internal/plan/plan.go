// Package plan turns an observation into named steps. It does no I/O, so a dry run and the real run cannot differ.
package plan

import (
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Step is a step with what it writes.
type Step struct {
	report.Step
	Op Op
	// Quiet marks the record's bookkeeping, which is not shown.
	Quiet bool
	// Accepts marks the step after which the cluster holds the user's request.
	Accepts bool
}

// Plan is what a pass does next.
type Plan struct {
	Steps []Step
	// Blockers say why the add-on cannot be brought to its desired state. The steps then only keep the gate right.
	Blockers []addon.Finding
	Findings []addon.Finding
	// Refusals forbid the change that the steps would make. What runs may still be repaired.
	Refusals []addon.Finding
	// Waiting says what must happen before the rest can be planned.
	Waiting string
	// GoesBack says that the steps reject a change, which the next pass takes back.
	GoesBack bool
	// Offer is the take-over that would end the block, or nil.
	Offer *v1alpha1.TakeOver
	// Record is the record as the steps leave it.
	Record record.Record
}

// Runnable reports whether there is a step that need not wait.
func (p Plan) Runnable() bool { return len(p.Steps) > 0 && p.Steps[0].Action != report.Wait }

type planner struct {
	want *desire.Desired
	*observe.Observed
	out Plan
	// next is the record as it should be, and saved as the steps so far leave it.
	next, saved record.Record
	// rewrite says that the stored record needs a write even if nothing in it changes.
	rewrite bool
	// deleted are the objects that the steps delete, or that are being deleted already.
	deleted []*kube.Object
	// left are the objects that stay, though the add-on no longer has them.
	left []addon.ObjectRef
	// hooks are the hooks' objects as the steps so far leave them.
	hooks desire.Objects
}

func start(want *desire.Desired, seen *observe.Observed) *planner {
	return &planner{want: want, Observed: seen, next: seen.Record.Copy(), saved: seen.Stored.Record, rewrite: seen.Stored.NeedsRewrite()}
}

func (p *planner) plan() Plan {
	secrets := p.want.Secrets()
	for i, step := range p.out.Steps {
		p.out.Steps[i].Reason, p.out.Steps[i].Diff = secrets.Text(step.Reason), secrets.Text(step.Diff)
	}
	p.out.Record = p.next
	return p.out
}

// Next plans the writes that bring an add-on to its desired state. What follows from a proof is for Conclude.
func Next(state State, want *desire.Desired, seen *observe.Observed) Plan {
	p := start(want, seen)
	p.noteObserved()
	if state != Blocked {
		p.writeDefinition()
	}
	switch {
	case state == Blocked:
		p.block()
	case want.Mode != desire.Managed:
		p.hold()
	case leavesNamespace(want, seen):
		p.leaveNamespace()
	case len(seen.Unread) > 0:
	case seen.Undoing():
		p.undoTakeOver()
	case state == Absent, state == Removing:
		p.remove()
	case !seen.Def.BuiltIn():
		p.installDeclared()
	default:
		p.install()
	}
	p.noteHeld(addon.Warning)
	return p.plan()
}

func (p *planner) noteObserved() {
	p.out.Findings = slices.Concat(p.want.Notes, p.Others.Notes)
	for i, note := range p.out.Findings {
		// A user counts on the gate being closed.
		if note.Code == addon.GateBypassed && p.want.Pause != nil && p.want.Pause.Evictions {
			p.out.Findings[i].Severity = addon.Error
		}
	}
	if p.Rebuilt != "" {
		p.note(addon.RecordRebuilt, addon.Warning, record.Ref(p.Def.Name), p.Rebuilt+", so it is rebuilt from what runs", "")
	}
}

// block changes nothing for a command that is refused. Any other pass still keeps the gate right.
func (p *planner) block() {
	p.out.Blockers = blockers(p.want, p.Observed)
	if len(p.want.Blockers) == 0 && p.want.Request.Change == nil {
		p.hold()
		p.repairStopped()
	}
}

// hold changes nothing but the pause and the gate, which must work whatever else does not.
func (p *planner) hold() {
	if len(p.Unread) > 0 {
		return
	}
	if p.Record.Applied == nil {
		if p.rewrite {
			p.save("")
		}
		return
	}
	p.storePause()
	if p.Others.Duplicate != nil && p.next.GateOpen {
		p.next.GateOpen, p.next.Held = false, p.Others.Duplicate
	}
	p.save("") // A record that was lost is written again, with its pause.
	p.withdraw()
	p.removeBypasses()
	if p.want.Mode != desire.Unmanaged && p.want.Set != nil && p.want.Installed == p.want.Set {
		p.renewCertificate()
	}
}

func (p *planner) add(action report.Action, ref addon.ObjectRef, reason, diff string, op Op) {
	p.out.Steps = append(p.out.Steps, Step{
		Step: report.Step{Addon: p.Def.Name, Action: action, Object: ref, Reason: reason, Diff: diff}, Op: op,
	})
}

// addQuiet adds bookkeeping, which is not shown.
func (p *planner) addQuiet(ref addon.ObjectRef, op Op) {
	p.add(report.Record, ref, "", "", op)
	p.out.Steps[len(p.out.Steps)-1].Quiet = true
}

func (p *planner) note(code addon.Code, severity addon.Severity, ref addon.ObjectRef, message, remedy string) {
	p.out.Findings = append(p.out.Findings, addon.Finding{Code: code, Severity: severity, Object: ref, Message: message, Remedy: remedy})
}

// save writes the record if it has changed. Without a reason the step is not shown.
func (p *planner) save(reason string) bool {
	if p.next.Equal(p.saved) && !p.rewrite {
		return false
	}
	if p.rewrite && p.Stored.State == record.Damaged {
		p.backUp(backup.Routine, "the damaged record", []*kube.Object{p.Stored.Remains})
	}
	if p.Rebuilt != "" && p.saved.Equal(p.Stored.Record) {
		reason = "rebuild it, since " + p.Rebuilt
	}
	p.rewrite = false
	p.saved = p.next.Copy()
	p.add(report.Record, record.Ref(p.Def.Name), reason, "", SaveRecord{p.saved})
	p.out.Steps[len(p.out.Steps)-1].Quiet = reason == ""
	return true
}

// store is save for the record that completes the user's request.
func (p *planner) store(reason string) {
	if p.save(reason) {
		p.out.Steps[len(p.out.Steps)-1].Accepts = true
	}
}

func (p *planner) storePause() {
	p.next.Pause = p.want.Pause
	if p.next.EvictionsPaused() {
		p.next.GateOpen = false // After the pause, it takes a new proof.
	}
	if p.want.Request.Pause == nil {
		return
	}
	reason := "resume"
	if p.want.Request.Pause.Repair {
		reason = "pause all repair"
	} else if p.want.Request.Pause.Evictions {
		reason = "pause evictions"
	}
	p.store(reason)
}
