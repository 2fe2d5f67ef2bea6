package snapshot

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Applied is what a cluster remembers of the replicas in a workload's manifest. It is zero if that leaves them out.
type Applied struct {
	// Replicas are those of the last client-side apply.
	Replicas *int32 `json:"replicas,omitempty"`
	// Manager set the present replicas by a server-side apply. It shows only until something else scales the workload.
	Manager string `json:"manager,omitempty"`
}

func appliedOf(m *metav1.ObjectMeta) Applied {
	var manifest struct {
		Spec struct {
			Replicas *int32 `json:"replicas"`
		} `json:"spec"`
	}
	var applied Applied
	if text := m.Annotations[corev1.LastAppliedConfigAnnotation]; text != "" && json.Unmarshal([]byte(text), &manifest) == nil {
		applied.Replicas = manifest.Spec.Replicas
	}
	for _, entry := range m.ManagedFields {
		if entry.Operation == metav1.ManagedFieldsOperationApply && entry.Subresource == "" && ownsReplicas(entry.FieldsV1) {
			applied.Manager = entry.Manager
		}
	}
	return applied
}

func ownsReplicas(set *metav1.FieldsV1) bool {
	var owned struct {
		Spec struct {
			Replicas *struct{} `json:"f:replicas"`
		} `json:"f:spec"`
	}
	return set != nil && json.Unmarshal(set.GetRawBytes(), &owned) == nil && owned.Spec.Replicas != nil
}
