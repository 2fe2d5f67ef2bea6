package plan

import (
	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/backup"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Restoration plans putting back what a backup has and the cluster lacks. What it overwrites is saved first.
func Restoration(saved backup.Backup, items []backup.Item, overwrite bool) Plan {
	p := start(&observe.World{Def: &addon.Definition{Name: saved.Addon}})
	var overwritten []*object.Object
	for _, item := range items {
		if item.Live == nil {
			continue
		}
		if overwritten = append(overwritten, item.Live); overwrite {
			continue
		}
		remedy := "addonctl backup restore " + shell.Quote(saved.ID) + " --overwrite"
		if name := item.Live.GetLabels()[addon.AddonLabel]; name != "" {
			remedy = "the next pass would undo the restore, so first: addonctl disable " + shell.Quote(name) + "; or else: " + remedy
		}
		p.out.Blockers = append(p.out.Blockers, addon.Finding{
			Code: addon.NameTaken, Severity: addon.Error, Object: object.Ref(item.Live), Message: "it exists, and differs from the backup", Remedy: remedy,
		})
	}
	if len(p.out.Blockers) > 0 {
		return p.plan()
	}
	p.backUp(backup.Routine, "what restoring "+saved.ID+" overwrites", overwritten)
	for _, item := range items {
		diff := ""
		if item.Live != nil {
			diff = object.Diff(item.Live, item.Saved)
		}
		p.add(report.Restore, object.Ref(item.Saved), "from the backup "+saved.ID, diff, Restore{item})
	}
	return p.plan()
}
