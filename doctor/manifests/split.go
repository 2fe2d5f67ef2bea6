package manifests

import (
	"bytes"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// unit is what gets a part of its own. The zero value stands for the rest.
type unit struct{ build, folder, file string }

// split puts each object into a part, so that none replaces another of its name unnoticed.
func (in *input) split() []*part {
	apart := in.unitsApart()
	parts, byUnit := []*part{in.rest}, map[unit]*part{{}: in.rest}
	for _, o := range in.objects {
		var u unit
		switch file, folder := (unit{file: o.origin.File}), (unit{folder: o.scope()}); {
		case o.origin.Build != "":
			u.build = o.origin.Build
		case apart[file]:
			u = file
		case apart[folder]:
			u = folder
		}
		if byUnit[u] == nil {
			byUnit[u] = newPart()
			parts = append(parts, byUnit[u])
		}
		o.part = byUnit[u]
		if replaced := o.part.put(o); replaced != nil && differ(replaced, o) && (replaced.isAutoscaler() || len(replaced.faults) > 0) {
			replaced.part = newPart()
			replaced.part.put(replaced)
			parts = append(parts, replaced.part)
		}
	}
	if len(parts) > 1 && len(in.rest.objects) == 0 && !in.rest.dumped {
		return parts[1:]
	}
	return parts
}

// unitsApart finds the files and the folders that repeat a name, and records the repeats within a folder.
func (in *input) unitsApart() map[unit]bool {
	type scoped struct {
		scope string
		key   snapshot.Key
	}
	wanted := map[place]bool{}
	for _, o := range in.objects {
		if o.target != nil {
			wanted[o.targetPlace()] = true
		}
	}
	apart, anywhere, inScope := in.selfContained(), map[snapshot.Key]*object{}, map[scoped]*object{}
	for _, o := range in.objects {
		if !o.shapesFindings() && !wanted[o.place()] {
			continue
		}
		if earlier := inScope[scoped{o.scope(), o.key}]; earlier != nil && !sameObject(earlier, o) {
			if o.isAutoscaler() || wanted[o.place()] {
				o.noteRepeat(earlier)
			}
			if o.origin.File != earlier.origin.File {
				apart[unit{file: o.origin.File}], apart[unit{file: earlier.origin.File}] = true, true
			}
		}
		inScope[scoped{o.scope(), o.key}] = o
		if o.origin.Build != "" {
			continue
		}
		if earlier := anywhere[o.key]; earlier != nil && !sameObject(earlier, o) && earlier.scope() != o.scope() {
			apart[unit{folder: o.scope()}], apart[unit{folder: earlier.scope()}] = true, true
		}
		anywhere[o.key] = o
	}
	return apart
}

// selfContained finds the folders that hold an autoscaler and its target without a namespace.
// Each may go to another namespace, so their labels must not meet.
func (in *input) selfContained() map[unit]bool {
	type scoped struct {
		scope string
		name  name
	}
	held, found := map[scoped]bool{}, map[unit]bool{}
	for _, o := range in.objects {
		if o.unplaced && !o.named {
			held[scoped{o.scope(), o.name()}] = true
		}
	}
	for _, o := range in.objects {
		if o.unplaced && o.target != nil && held[scoped{o.scope(), o.wants()}] && !in.rest.dumped {
			found[unit{folder: o.scope()}] = true
		}
	}
	return found
}

func (o *object) shapesFindings() bool {
	policies := []snapshot.Kind{snapshot.KindBudget, snapshot.KindLimitRange, snapshot.KindQuota}
	return o.isAutoscaler() || o.isWorkload() || len(o.faults) > 0 || slices.Contains(policies, o.key.Kind)
}

// sameObject is true for two dumps of one object, and for a manifest that the user lays over a dump.
func sameObject(a, b *object) bool {
	uid := a.header.Metadata.UID
	return uid != "" && uid == b.header.Metadata.UID || a.named && b.named && fromCluster(a.header) != fromCluster(b.header)
}

func differ(a, b *object) bool {
	return !sameObject(a, b) && !bytes.Equal(a.document.JSON, b.document.JSON)
}

// noteRepeat only informs of a repeat in another file, which is often an alternative that is applied in its place.
func (o *object) noteRepeat(earlier *object) {
	switch {
	case !differ(earlier, o) || fromCluster(o.header):
	case o.origin.File == earlier.origin.File || o.origin.Build != "":
		o.fault(addon.ObjectDuplicated, addon.Warning, 0,
			"It is also written at "+earlier.where()+", with other content. Only one of the two can take effect.",
			"Remove one of them, or give it another name.")
	default:
		o.fault(addon.ObjectDuplicated, addon.Info, 0,
			"It is also written at "+earlier.where()+", with other content. If both are applied, the later replaces the earlier.",
			"If they are alternatives, keep them in folders of their own. Otherwise remove one.")
	}
}
