package plan

import (
	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Restoration plans putting back what a backup has and the cluster lacks. What it overwrites is saved first.
// An object that cannot be restored gets a finding in place of a step.
func Restoration(saved backup.Backup, items []backup.Item, overwrite bool) Plan {
	p := start(&desire.Desired{}, &observe.Observed{Own: observe.Own{Def: &addon.Definition{Name: saved.Addon}}})
	var possible []backup.Item
	var overwritten []*kube.Object
	for _, item := range items {
		if item.Obstacle != nil {
			p.out.Findings = append(p.out.Findings, *item.Obstacle)
			continue
		}
		possible = append(possible, item)
		if item.State == backup.Different {
			overwritten = append(overwritten, item.Live)
		}
	}
	if len(overwritten) > 0 && !overwrite {
		for _, live := range overwritten {
			p.out.Blockers = append(p.out.Blockers, differsFromBackup(saved.ID, live))
		}
		return p.plan()
	}
	p.backUp(backup.Routine, "what restoring "+saved.ID+" overwrites", overwritten)
	for _, item := range possible {
		reason, diff := "from the backup "+saved.ID, ""
		switch item.State {
		case backup.Different:
			diff = kube.Diff(item.Live, item.Saved)
		case backup.StatusLost:
			reason = "its status, " + reason
		}
		p.add(report.Restore, kube.Ref(item.Saved), reason, diff, Restore{item})
	}
	if len(possible) > 0 {
		p.handBack(saved.Objects)
	}
	return p.plan()
}

func differsFromBackup(id string, live *kube.Object) addon.Finding {
	remedy := "addonctl backup restore " + shell.Quote(id) + " --overwrite"
	if name := live.GetLabels()[addon.AddonLabel]; name != "" {
		remedy = "the next pass would undo the restore, so first: addonctl disable " + shell.Quote(name) + "; or else: " + remedy
	}
	return addon.Finding{
		Code: addon.NameTaken, Severity: addon.Error, Object: kube.Ref(live),
		Message: "it exists, and differs from the backup", Remedy: remedy,
	}
}
