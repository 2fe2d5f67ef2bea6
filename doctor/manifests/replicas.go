package manifests

import (
	"fmt"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// contestedReplicas finds a manifest that pins a number of replicas which its scaler never leaves alone.
// Zero is no such number for an HPA, which it turns off.
func contestedReplicas(s *snapshot.Snapshot, autoscaler, target *object) []addon.Finding {
	var scaler *snapshot.Scaler
	if hpa := s.HPAs[autoscaler.key]; hpa != nil && target.replicas != nil && *target.replicas > 0 {
		scaler = &hpa.Scaler
	} else if object := s.ScaledObjects[autoscaler.key]; object != nil && target.replicas != nil && len(object.Pauses) == 0 {
		scaler = &object.Scaler
	}
	if scaler == nil || scaler.MinReplicas > scaler.MaxReplicas {
		return nil
	}
	f := addon.Finding{
		Code: addon.ReplicasContested, Severity: addon.Warning,
		Remedy: fmt.Sprintf("Leave spec.replicas out of %s %s in %s", target.header.Kind, target.key.Name, target.origin.File),
	}
	if target.origin.Build != "" {
		f.Remedy += ", and out of any patch or value that sets it"
	}
	f.Remedy += "."
	pins := fmt.Sprintf("The manifest of %s %s pins replicas: %d", target.header.Kind, target.key.Name, *target.replicas)
	switch pinned := *target.replicas; {
	case pinned < int64(scaler.MinReplicas):
		f.Message = fmt.Sprintf("%s, below the minimum of %d. Every sync takes pods away, and the autoscaler adds them again.",
			pins, scaler.MinReplicas)
	case pinned > int64(scaler.MaxReplicas):
		f.Message = fmt.Sprintf("%s, above the maximum of %d. Every sync adds pods, and the autoscaler takes them away again.",
			pins, scaler.MaxReplicas)
	case pinned == 0:
		f.Message = pins + ". Every sync stops the workload, however busy it is."
	case scaler.MinReplicas == 0:
		f.Severity, f.Message = addon.Info, pins+". Every sync wakes the workload that was scaled to zero."
	default:
		return nil
	}
	return []addon.Finding{f}
}
