package plan

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/report"
)

// letGo follows the uninstall of an add-on whose controller would leave users' objects stranded.
func (p *planner) letGo() {
	if p.Def.Controller == nil {
		return
	}
	// Until the controller has lost its rights, it may scale a workload down, or add its finalizer again.
	if slices.ContainsFunc(p.deleted, kube.Active) {
		p.addQuiet(desire.AddonRef(p.Def), LookAgain{})
	}
	p.wake("without " + p.Def.Title + ", nothing would bring it back from zero")
	for _, crd := range p.want.CRDs {
		// A closed CRD refuses the write. It opens again once the purge has deleted it.
		if !kube.Closed(crd.Live) {
			p.freeObjects(crd)
		}
	}
}

// finishDeletions ends the deletion of CRDs that only the add-on's own finalizer holds up. A deletion cannot be taken back.
func (p *planner) finishDeletions() {
	if p.Def.Controller == nil {
		return
	}
	p.wake("the object that scaled it to zero is being deleted")
	for _, crd := range p.want.CRDs {
		if kube.Terminating(crd.Live) {
			p.freeObjects(crd)
		}
	}
}

func (p *planner) wake(why string) {
	for _, workload := range p.Asleep {
		const remedy = "if it should run, scale it up yourself"
		switch {
		case workload.Replicas == 0:
			p.note(addon.ObjectKept, addon.Warning, workload.ObjectRef, "it is not woken, since its scaling is paused", remedy)
		case workload.Obstacle != "":
			p.note(addon.ObjectKept, addon.Warning, workload.ObjectRef, "it cannot be woken: "+workload.Obstacle, remedy)
		default:
			p.add(report.Update, workload.ObjectRef, fmt.Sprintf("scale it to %d: %s", workload.Replicas, why), "", Wake{workload.Scaled})
		}
	}
}

// stranded names the workloads that a removal could not wake. The add-on then stays.
func stranded(seen *observe.Observed) []addon.Finding {
	var findings []addon.Finding
	for _, workload := range seen.Asleep {
		if workload.Obstacle != "" && workload.Replicas > 0 {
			findings = append(findings, addon.Finding{
				Code: addon.StillNeeded, Severity: addon.Error, Object: workload.ObjectRef,
				Message: "without " + seen.Def.Title + " it could stay at zero, since scaling it up is refused: " + workload.Obstacle,
				Remedy:  "cure what the message names; or, to leave the workload as it is, pause or delete the " + workload.By.String(),
			})
		}
	}
	return findings
}

// freeObjects takes the add-on's finalizer off the objects of a CRD. Where that lets the CRD's deletion go on, it saves them first.
func (p *planner) freeObjects(crd desire.CRD) {
	finalizer, instances := p.Def.Controller.Finalizer, p.Instances[crd.Name]
	held := slices.DeleteFunc(slices.Clone(instances), func(o *kube.Object) bool { return !slices.Contains(o.GetFinalizers(), finalizer) })
	if len(held) == 0 {
		return
	}
	if kube.Terminating(crd.Live) && p.next.Purge[crd.Name] != crd.Live.GetUID() {
		p.saveFromDeletion(crd.Live, instances)
	}
	reason := fmt.Sprintf("take %s off %s, since nothing serves it", finalizer, phrase.Count(len(held), "object"))
	p.add(report.Update, kube.Ref(crd.Live), reason, "", RemoveFinalizer{finalizer, held})
}

func (p *planner) saveFromDeletion(crd *kube.Object, instances []*kube.Object) {
	name := crd.GetName()
	saved := backup.New(p.Def.Name, backup.Export, "the objects of "+name+", which someone has deleted", instances)
	p.add(report.BackUp, saved.Ref(), saved.Reason, "", SaveBackup{saved})
	if p.next.LostCRDs == nil {
		p.next.LostCRDs = map[string]time.Time{}
	}
	p.next.LostCRDs[name] = crd.GetDeletionTimestamp().UTC()
	// After a kill, the first backup is the one that has every object.
	if _, known := p.next.CRDs[name]; known || p.next.SavedObjects[name] == "" {
		p.next.SavedObjects = labels.Merge(p.next.SavedObjects, labels.Set{name: saved.ID})
	}
	delete(p.next.CRDs, name) // Its loss is noted now.
	p.save("")
}

// atZero says which workloads a removal would wake, or is empty.
func atZero(seen *observe.Observed) (sentence string, names []string) {
	for _, workload := range seen.Asleep {
		if workload.Replicas > 0 {
			names = append(names, workload.ObjectRef.String())
		}
	}
	if len(names) == 0 {
		return "", nil
	}
	return "; at zero now, and woken by --force: " + phrase.Some(names), names
}
