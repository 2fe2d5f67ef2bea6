package plan

import (
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/backup"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/helm"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (p *planner) stillNeeded() []addon.Finding {
	var findings []addon.Finding
	for _, other := range slices.Concat(p.Verdict.Blockers, p.Verdict.Rivals) {
		findings = append(findings, addon.Finding{
			Code: addon.StillNeeded, Severity: addon.Error, Object: other.Object,
			Message: "--purge would delete the objects of another install: " + other.Message, Remedy: "leave --purge out, or remove that install first",
		})
	}
	if len(p.Dependents) == 0 {
		return findings
	}
	names := make([]string, len(p.Dependents))
	for i, ref := range p.Dependents {
		names[i] = ref.String()
	}
	finding := addon.Finding{
		Code: addon.StillNeeded, Severity: addon.Error, Object: goal.Ref(p.Def),
		Message: phrase.Some(names) + " would stop working without it",
		Remedy:  "remove those first, or: addonctl disable " + shell.Quote(p.Def.Name) + " --force",
	}
	if len(names) > phrase.Shown {
		finding.Detail = strings.Join(names, "\n")
	}
	return append(findings, finding)
}

// remove plans an add-on that should not run. Only an explicit false removes anything.
func (p *planner) remove() {
	p.recordPurge()
	p.writeSpec()
	p.storePause()
	if p.Goal.Stall == nil {
		p.next.Accepted, p.next.Rejected, p.next.Postponed = p.Goal.Accepted, nil, nil
	}
	if !p.Goal.Accepted.Off() || p.waitForHelm() {
		p.store("")
		return
	}
	p.backUp(backup.Routine, "the release's records, before they are rewritten", p.ReleaseSecrets)
	p.recover()
	p.next.GateOpen, p.next.Pending = false, p.Head.Revision
	p.store("note the change before making it")
	p.withdraw()
	p.deleteOrphans(true)
	p.leaveUsedAccounts()
	p.uninstall()
	p.forgetInstall()
	p.purge()
}

func (p *planner) uninstall() {
	op, taken := Uninstall{Release: p.Head.Release}, false
	var others []*object.Object
	for _, id := range slices.Backward(p.Record.Objects) {
		live := p.Ours(id.ObjectRef)
		if live == nil {
			taken = taken || p.Live[id.ObjectRef] != nil
			continue
		}
		if _, released := helm.Owner(live); !released || p.Head.Revision == 0 || object.Terminating(live) {
			others = append(others, live)
		} else if p.mustDelete(live) {
			op.Objects = append(op.Objects, live)
		}
	}
	if len(op.Objects) > 0 || slices.ContainsFunc(p.Revisions, func(h helm.Head) bool { return !object.Terminating(h.Metadata) }) {
		p.add(report.Uninstall, p.Head.Release.Ref(), "the add-on is disabled", "", op)
	}
	for _, head := range p.Revisions {
		p.deleted = append(p.deleted, head.Metadata)
	}
	for _, live := range others {
		p.delete(live, "the add-on is disabled")
	}
	if applied := p.Record.Applied; applied != nil && !taken {
		for _, name := range p.Def.Leases {
			p.delete(p.Live[object.Named(cluster.Lease, applied.Spec.Namespace, name).ObjectRef], "its pods made it")
		}
	}
}

// forgetInstall keeps the settings and the CRDs' UIDs, so that enabling again brings the same add-on back.
func (p *planner) forgetInstall() {
	p.awaitDeletions()
	r := p.next
	p.next = record.Record{Accepted: r.Accepted, Rejected: r.Rejected, Pause: r.Pause, Serial: r.Serial, Purge: r.Purge, CRDs: r.CRDs, LostCRDs: r.LostCRDs}
	p.save("")
}
