package plan

import (
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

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
