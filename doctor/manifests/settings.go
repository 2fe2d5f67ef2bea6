package manifests

import (
	"bytes"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// noteOutsideSettings leaves a check undecided if the repository changes its rules where the check does not look:
// in the values of a HelmRelease, in an Application, in a file that is no manifest, or in another part.
func (in *input) noteOutsideSettings() {
	holds := func(o *object, text string) bool { return bytes.Contains(o.document.JSON, []byte(text)) }
	updaterIsTuned, replicasAreIgnored := in.TunesUpdater, false
	hasUpdater := map[*part]bool{}
	for _, o := range in.objects {
		if (o.isWorkload() || len(o.makes) > 0) && holds(o, "min-replicas") && holds(o, "updater") {
			updaterIsTuned, hasUpdater[o.part] = true, hasUpdater[o.part] || o.isWorkload()
		}
		if len(o.makes) > 0 && holds(o, "RespectIgnoreDifferences=true") && holds(o, "replicas") {
			replicasAreIgnored = true
		}
	}
	for _, o := range in.objects {
		isVPA := o.key.Kind == snapshot.KindVPA
		switch {
		case isVPA && updaterIsTuned && !hasUpdater[o.part] && !holds(o, "minReplicas"):
			o.undecided = append(o.undecided, addon.TooFewReplicas)
		case !isVPA && o.isAutoscaler() && replicasAreIgnored:
			o.undecided = append(o.undecided, addon.ReplicasContested)
		}
	}
}

func (o *object) isUndecided(code addon.Code) bool { return slices.Contains(o.undecided, code) }
