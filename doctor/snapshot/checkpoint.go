package snapshot

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// KindCheckpoint is the kind in which VPA's recommender saves what it has seen. Only right-sizing reads it.
const KindCheckpoint Kind = "VerticalPodAutoscalerCheckpoint.autoscaling.k8s.io"

// Checkpoint says how much the recommender has seen of one container of a VPA's pods.
type Checkpoint struct {
	Meta
	VPA       string `json:"vpa"`
	Container string `json:"container"`
	// First and Last are the times of the oldest and the newest sample.
	First time.Time `json:"first,omitzero"`
	Last  time.Time `json:"last,omitzero"`
	// Samples counts those of all pods. Each pod gives one a minute.
	Samples int64 `json:"samples,omitempty"`
}

type checkpointDocument struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		VPAObjectName string `json:"vpaObjectName"`
		ContainerName string `json:"containerName"`
	} `json:"spec"`
	Status struct {
		FirstSampleStart  metav1.Time `json:"firstSampleStart"`
		LastSampleStart   metav1.Time `json:"lastSampleStart"`
		TotalSamplesCount int64       `json:"totalSamplesCount"`
	} `json:"status"`
}

func (d *checkpointDocument) trim() *Checkpoint {
	return &Checkpoint{
		Meta: metaOf(KindCheckpoint, &d.ObjectMeta), VPA: d.Spec.VPAObjectName, Container: d.Spec.ContainerName,
		First: d.Status.FirstSampleStart.UTC(), Last: d.Status.LastSampleStart.UTC(), Samples: d.Status.TotalSamplesCount,
	}
}
