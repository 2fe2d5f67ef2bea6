package plan

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (p *planner) writeDeclared() {
	p.deleteOrphans(true)
	p.backUpSameNames()
	var writes []Write
	var replaced []*kube.Object
	for _, want := range p.want.Released {
		ref := kube.Ref(want)
		live := p.Live[ref]
		changed := p.want.Before == nil || p.want.Changes(ref)
		switch {
		case live == nil && desire.Expires(want) && !changed:
		case live == nil:
			writes = append(writes, Write{Want: want})
		case p.Ours(ref) == nil:
			p.adoptDeclared(want, live)
		case p.next.Progress.Operation == record.Adoption:
			// Only the marks change, so that no pod restarts.
			p.addQuiet(ref, Update{Object: marked(want, live)})
		case changed && replaces(want, live, p.want.Before.Find(ref)) != "":
			replaced = append(replaced, want)
		default:
			write := Write{Want: p.ToWrite(want), Live: live, Changed: changed}
			if !slices.Contains(p.Record.KeptSecrets, live.GetUID()) {
				write.DroppedKeys = droppedKeys(want, p.want.Before.Find(ref))
			}
			writes = append(writes, write)
		}
	}
	// A new pod must find the new ConfigMaps and Secrets.
	startsPods := func(want *kube.Object) bool { return drift.TemplateDigest(want) != "" }
	p.replaceAll(slices.DeleteFunc(slices.Clone(replaced), startsPods))
	p.addRelease(Apply{Writes: writes})
	p.replaceAll(slices.DeleteFunc(replaced, func(want *kube.Object) bool { return !startsPods(want) }))
	p.deleteOrphans(false)
}

func (p *planner) replaceAll(wanted []*kube.Object) {
	for _, want := range wanted {
		ref := kube.Ref(want)
		field := replaces(want, p.Live[ref], p.want.Before.Find(ref))
		p.add(report.Replace, ref, "its "+field+" cannot be changed", "", Replace{p.Live[ref], want})
	}
}

// replaces names the immutable field for which an object must be deleted and created again.
// It is empty if there is none, or if deleting the object could lose data.
func replaces(want, live, before *kube.Object) string {
	switch {
	case desire.HoldsData(live), kube.Is(want, kube.Secret), kube.Is(want, kube.StatefulSet):
		return ""
	case kube.Is(want, kube.Job) && (before == nil || kube.Digest(before.Object["spec"]) != kube.Digest(want.Object["spec"])):
		if before != nil || desire.StateOfHook(live) != desire.HookRunning && live.GetLabels()[addon.AddonLabel] == "" {
			return "spec"
		}
	}
	return drift.Immutable(want, live)
}

// droppedKeys lists the keys of a Secret that only the earlier render had.
// Helm 4 may have written them as stringData, and an apply would then leave them in place.
func droppedKeys(want, before *kube.Object) []string {
	if before == nil || !kube.Is(want, kube.Secret) {
		return nil
	}
	wanted := kube.As[corev1.Secret](want).Data
	return slices.DeleteFunc(slices.Sorted(maps.Keys(kube.As[corev1.Secret](before).Data)), func(key string) bool {
		_, stays := wanted[key]
		return stays
	})
}
