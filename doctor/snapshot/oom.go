package snapshot

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// OOMKill is the latest end of a container, if it ran out of memory. A pod's status shows no earlier one.
type OOMKill struct {
	Container string    `json:"container"`
	At        time.Time `json:"at,omitzero"`
}

func oomKillsOf(status *corev1.PodStatus) (kills []OOMKill) {
	for _, c := range slices.Concat(status.ContainerStatuses, status.InitContainerStatuses) {
		if end := cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated); end != nil && end.Reason == "OOMKilled" {
			kills = append(kills, OOMKill{Container: c.Name, At: end.FinishedAt.UTC()})
		}
	}
	return kills
}
