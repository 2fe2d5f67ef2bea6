// Package plan turns an observation into named steps. It does no I/O, so a dry run and the real run cannot differ.
package plan

import (
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/backup"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Step is a step with what it writes.
type Step struct {
	report.Step
	Op Op
	// Quiet marks the record's bookkeeping, which is not shown.
	Quiet bool
	// Stores marks the step after which the cluster holds the user's request.
	Stores bool
}

// Plan is what a pass does next.
type Plan struct {
	Steps []Step
	// Blockers say why the add-on cannot be brought to its goal. The steps then only keep the gate right.
	Blockers []addon.Finding
	Findings []addon.Finding
	// Waiting says what must happen before the rest can be planned.
	Waiting string
	// Record is the record as the steps leave it.
	Record record.Record
}

// Runnable reports whether there is a step that need not wait.
func (p Plan) Runnable() bool {
	if len(p.Steps) == 0 {
		return false
	}
	return p.Steps[0].Action != report.Wait
}

type planner struct {
	*observe.World
	out Plan
	// next is the record as it should be, and saved as the steps so far leave it.
	next, saved record.Record
	// rewrite says that the stored record needs a write even if nothing in it changes.
	rewrite bool
	// deleted are the objects that the steps delete, or that are being deleted already.
	deleted []*object.Object
}

func start(w *observe.World) *planner {
	p := &planner{World: w, next: w.Record.Copy()}
	if w.Stored != nil {
		p.saved, p.rewrite = w.Stored.Record, w.Stored.NeedsRewrite()
	}
	return p
}

func (p *planner) plan() Plan {
	p.out.Record = p.next
	return p.out
}

// Next plans the writes that bring an add-on to its goal. What follows from a proof is for Conclude.
func Next(w *observe.World) Plan {
	p := start(w)
	p.out.Blockers = slices.Concat(w.Goal.Blockers, p.conflicts())
	p.out.Findings = slices.Concat(w.Goal.Notes, w.Verdict.Notes)
	if w.Rebuilt != "" {
		p.note(addon.RecordRebuilt, addon.Warning, record.Ref(w.Def.Name), w.Rebuilt+", so it is rebuilt from what runs", "")
	}
	switch {
	case len(w.Goal.Blockers) > 0:
	case !w.Goal.Frozen && (w.EndingNamespace != nil || w.NamespaceMissing && len(w.Unread) > 0):
		p.leaveNamespace()
	case len(w.Unread) > 0:
	case len(p.out.Blockers) > 0:
		if w.Request.Change == nil {
			p.hold()
		}
	case w.Goal.Frozen:
		p.hold()
	case w.TakeOver != nil && w.TakeOver.Failure != nil:
		p.undoTakeOver()
	case w.Goal.Set == nil:
		p.remove()
	default:
		p.install()
	}
	p.noteHeld(addon.Warning)
	return p.plan()
}

func (p *planner) conflicts() []addon.Finding {
	switch {
	case p.TakeOver != nil && p.TakeOver.Failure != nil:
		return nil
	case p.Goal.Set == nil:
		return p.stillNeeded()
	}
	return slices.Concat(p.Verdict.Blockers, p.Verdict.Rivals)
}

// hold changes nothing but the pause and the gate, which must work whatever else does not.
func (p *planner) hold() {
	if p.Record.Applied == nil {
		if p.rewrite {
			p.save("")
		}
		return
	}
	p.storePause()
	if p.Verdict.Contender != nil && p.next.GateOpen {
		p.next.GateOpen, p.next.Held = false, p.Verdict.Contender
	}
	p.save("") // A record that was lost is written again, with its pause.
	p.withdraw()
	if p.Goal.Managed && p.next.RepairPaused() {
		p.renewCertificate()
	}
}

func (p *planner) storePause() {
	p.next.Pause = p.Goal.Pause
	if p.next.EvictionsPaused() {
		p.next.GateOpen = false // After the pause, it takes a new proof.
	}
	if p.Request.Pause == nil {
		return
	}
	reason := "resume"
	if p.Request.Pause.Repair {
		reason = "pause all repair"
	} else if p.Request.Pause.Evictions {
		reason = "pause evictions"
	}
	p.store(reason)
}

func (p *planner) add(action report.Action, ref addon.ObjectRef, reason, diff string, op Op) {
	p.out.Steps = append(p.out.Steps, Step{
		Step: report.Step{Addon: p.Def.Name, Action: action, Object: ref, Reason: reason, Diff: diff}, Op: op,
	})
}

// save writes the record if it has changed. Without a reason the step is not shown.
func (p *planner) save(reason string) bool {
	if p.next.Equal(p.saved) && !p.rewrite {
		return false
	}
	if p.rewrite && p.Stored.State == record.Damaged {
		p.backUp(backup.Routine, "the damaged record", []*object.Object{p.Stored.Remains})
	}
	if p.Rebuilt != "" && p.Stored != nil && p.saved.Equal(p.Stored.Record) {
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
		p.out.Steps[len(p.out.Steps)-1].Stores = true
	}
}

func (p *planner) writeSpec() {
	spec := p.Goal.Write
	if spec == nil {
		return
	}
	action, before := report.Create, (*object.Object)(nil)
	reason := "enable"
	if p.Addon != nil {
		stored, _ := intent.FromAPI(p.Addon.Spec) // The observation has decoded it already.
		action, before = report.Update, specObject(p.Def, stored)
		// A change that was rolled back is in the stored spec, and not in force.
		inForce := intent.Spec{}.Over(p.Record.Accepted)
		if p.Record.Rejected == nil {
			inForce = stored.Over(p.Record.Accepted)
		}
		reason = "change " + strings.Join(intent.Changed(inForce, spec.Over(p.Record.Accepted)), ", ")
	}
	switch {
	case p.Request.NeededBy != "":
		reason = p.Request.NeededBy + " needs it, and nothing else provides its API"
	case spec.Off() && !p.Record.Accepted.Off():
		reason = "disable"
	case reason == "change " || p.Addon == nil && p.Record.Applied != nil:
		reason = "state the settings that are in force"
	}
	p.add(action, goal.Ref(p.Def), reason, object.Diff(before, specObject(p.Def, *spec)), WriteSpec{*spec})
	if p.Addon != nil {
		p.warnOfGitOps()
	}
}

func (p *planner) note(code addon.Code, severity addon.Severity, ref addon.ObjectRef, message, remedy string) {
	p.out.Findings = append(p.out.Findings, addon.Finding{Code: code, Severity: severity, Object: ref, Message: message, Remedy: remedy})
}
