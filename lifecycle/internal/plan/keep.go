package plan

import (
	"cmp"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

// keeps reports whether an object that is no longer wanted must stay. It tells the user of all that stays, a StatefulSet's claims too.
func (p *planner) keeps(live *kube.Object) bool {
	if kube.Is(live, kube.StatefulSet) && len(kube.Maps(live.Object, "spec", "volumeClaimTemplates")) > 0 && !desire.HoldsData(live) {
		p.note(addon.ObjectKept, addon.Info, kube.Ref(live), "it goes, and its PersistentVolumeClaims stay",
			"delete them yourself once their data is not needed")
	}
	adopted := slices.Contains(p.Record.Adopted, live.GetUID()) || slices.Contains(p.Record.KeptSecrets, live.GetUID())
	switch {
	case desire.HoldsData(live):
		p.leave(kube.Ref(live), "it may hold data, or the chart asks to keep it")
	case adopted && kube.Is(live, kube.Secret):
		p.leave(kube.Ref(live), "it was there before the add-on")
	case adopted && p.want.Set != nil && p.rollingBack():
		p.leave(kube.Ref(live), "it was there before the change that failed; a backup has its earlier content")
	default:
		return false
	}
	return true
}

func (p *planner) leave(ref addon.ObjectRef, reason string) {
	if !slices.Contains(p.left, ref) {
		p.left = append(p.left, ref)
		p.note(addon.ObjectKept, addon.Info, ref, "it stays, since "+reason, "delete it yourself once it is not needed")
	}
}

// nameLeft adds a step for each object that stays. It comes after every wait.
func (p *planner) nameLeft() {
	for _, ref := range p.left {
		p.add(report.Keep, ref, "it is no longer part of the add-on, and stays", "", Leave{})
	}
	p.left = nil
}

// releaseClaims keeps the garbage collector from deleting claims with their owner, such as a database operator's object.
func (p *planner) releaseClaims(owners ...*kube.Object) {
	owners = slices.DeleteFunc(slices.Clone(owners), kube.Terminating)
	if len(owners) > 0 && !p.Def.BuiltIn() {
		p.addQuiet(desire.AddonRef(p.Def), ReleaseClaims{owners})
	}
}

// becameHook reports whether a hook has taken the name of an object, in this plan or before it. Its delete policy then decides.
func (p *planner) becameHook(live *kube.Object) bool {
	return p.want.Set != nil && desire.MadeAsHook(cmp.Or(p.hooks[kube.Ref(live)], live))
}
