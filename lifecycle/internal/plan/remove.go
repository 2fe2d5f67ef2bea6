package plan

import (
	"fmt"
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
		Remedy:  "remove those first, or: addonctl disable " + shell.Quote(p.Def.Name) + " --yes",
	}
	if len(names) > phrase.Shown {
		finding.Detail = strings.Join(names, "\n")
	}
	return append(findings, finding)
}

// remove plans an add-on that should not run. Only an explicit false removes anything.
func (p *planner) remove() {
	p.writeSpec()
	p.storePause()
	if p.Goal.Stall == nil {
		p.next.Accepted, p.next.Rejected = p.Goal.Accepted, nil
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
	if p.Request.Purge {
		p.purge()
	}
}

func (p *planner) uninstall() {
	// Helm deletes by name, whoever owns the object by now.
	taken := slices.ContainsFunc(p.Record.Objects, func(id object.ID) bool { return p.Live[id.ObjectRef] != nil && p.Ours(id.ObjectRef) == nil })
	byHelm := p.Head.Installed() && !taken
	if byHelm {
		p.add(report.Uninstall, p.Head.Release.Ref(), "the add-on is disabled", "", Uninstall{p.Head.Release})
	} else if p.Head.Revision > 0 {
		p.add(report.Uninstall, p.Head.Release.Ref(), "the add-on is disabled", "", Forget{p.Head.Release})
	}
	for _, id := range slices.Backward(p.Record.Objects) {
		live := p.Ours(id.ObjectRef)
		if live == nil || isGated(live) || object.Routes(live) {
			continue
		}
		// After a run that died, the newest manifest may not name every object.
		if _, released := helm.Owner(live); !released || !byHelm || !p.Head.Deployed() || p.Record.Pending != 0 {
			p.delete(live, "the add-on is disabled")
		}
	}
	if applied := p.Record.Applied; applied != nil && !taken {
		for _, name := range p.Def.Leases {
			p.delete(p.Live[object.Named(cluster.Lease, applied.Spec.Namespace, name).ObjectRef], "its pods made it")
		}
	}
}

// forgetInstall keeps the settings and the CRDs' UIDs, so that enabling again brings the same add-on back.
func (p *planner) forgetInstall() {
	p.next.Applied, p.next.Proven, p.next.TakeOver, p.next.Held, p.next.Objects = nil, nil, nil, nil, nil
	p.next.Pending, p.next.GateOpen = 0, false
	p.save("")
}

func (p *planner) purge() {
	var crds, saved []*object.Object
	for _, crd := range p.CRDs {
		if crd.Live != nil && crd.Live.GetDeletionTimestamp() == nil {
			crds, saved = append(crds, crd.Live), append(saved, p.Instances[crd.Name]...)
		}
	}
	p.backUp(backup.Export, fmt.Sprintf("the CRDs and their %d objects, before the purge", len(saved)), slices.Concat(crds, saved))
	p.next.CRDs, p.next.LostCRDs = nil, nil
	p.save("")
	for _, crd := range crds {
		p.delete(crd, "--purge deletes it with all of its objects")
	}
}
