package plan

import (
	"fmt"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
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
