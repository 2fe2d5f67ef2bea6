package prove

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
)

func TestAnEvictedPodSaysNothingOfItsWorkload(t *testing.T) {
	for phase, ended := range map[corev1.PodPhase]bool{corev1.PodFailed: true, corev1.PodRunning: false, corev1.PodPending: false} {
		assert.Equal(t, ended, hasEnded(&corev1.Pod{Status: corev1.PodStatus{Phase: phase}}), phase)
	}
}
