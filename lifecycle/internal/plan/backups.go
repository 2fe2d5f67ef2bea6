package plan

import (
	"fmt"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Pruning plans the deletion of the backups that a new one makes surplus. The steps must follow the one that saves it.
func Pruning(newest backup.Backup, stored []backup.Stored) []Step {
	var steps []Step
	for _, surplus := range backup.Surplus(newest, stored) {
		steps = append(steps, deleteBackup(surplus, "newer backups hold all of its objects"))
	}
	return steps
}

// BackupDeletion plans a user's deletion of a backup. The take-over is the add-on's unfinished one, or nil.
func BackupDeletion(stored backup.Stored, takeOver *record.TakeOver) Plan {
	switch {
	case len(stored.Secrets) == 0:
		return Plan{}
	case !stored.Readable():
		return Plan{Steps: []Step{deleteBackup(stored, "it cannot be read")}}
	case takeOver != nil && takeOver.Backup == stored.ID:
		return Plan{Blockers: []addon.Finding{{
			Code: addon.StillNeeded, Severity: addon.Error, Object: stored.Ref(),
			Message: "a take-over is under way, and needs it to put the old install back",
			Remedy:  "finish the take-over first: addonctl reconcile " + shell.Quote(stored.Addon),
		}}}
	}
	return Plan{Steps: []Step{deleteBackup(stored, fmt.Sprintf("%s (objects: %d)", stored.Reason, len(stored.Objects)))}}
}

func deleteBackup(stored backup.Stored, reason string) Step {
	return Step{Step: report.Step{Addon: stored.Addon, Action: report.Delete, Object: stored.Ref(), Reason: reason}, Op: DeleteBackup{stored}}
}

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

// handBack follows a restore. It gives each release among the saved objects its CRDs back, and what was restored of it.
func (p *planner) handBack(saved []*kube.Object) {
	for _, release := range helm.ReleasesIn(saved) {
		listed := slices.DeleteFunc(slices.Clone(release.Manifest), func(o *kube.Object) bool {
			restored := slices.ContainsFunc(saved, func(s *kube.Object) bool { return kube.Ref(s) == kube.Ref(o) })
			handedBack := kube.Is(o, kube.CRD) || restored && release.ServerSide
			return !handedBack
		})
		if len(listed) > 0 {
			p.add(report.Restore, release.Name.Ref(), "Helm manages its objects again", "", HandBack{release, listed})
		}
	}
}
