package prove

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

func TestAFaultLastsAndEndsPatienceOnlyWithoutABreak(t *testing.T) {
	failed := Fault{Finding: addon.Finding{Code: addon.WebhookUnreachable}, Component: "a", Proof: "webhook", Patience: 30 * time.Second}
	consequence, unsure := failed, failed
	consequence.Kind, unsure.Verdict = Consequence, addon.Inconclusive
	type check struct {
		began, ended int
		fault        *Fault
	}
	for name, test := range map[string]struct {
		checks         []check
		lasting, final bool
	}{
		"one slow probe is one lost probe":      {checks: []check{{0, 6, &failed}}},
		"two at once are still new":             {checks: []check{{0, 0, &failed}, {1, 1, &failed}}},
		"two that span three seconds last":      {checks: []check{{0, 0, &failed}, {3, 3, &failed}}, lasting: true},
		"a pass in between starts again":        {checks: []check{{0, 0, &failed}, {20, 20, nil}, {40, 40, &failed}}},
		"patience ends":                         {checks: []check{{0, 0, &failed}, {30, 30, &failed}}, lasting: true, final: true},
		"patience begins after the rollout":     {checks: []check{{0, 0, &consequence}, {40, 40, &failed}}, lasting: true},
		"a consequence is never final":          {checks: []check{{0, 0, &consequence}, {90, 90, &consequence}}, lasting: true},
		"another policy's answer does not last": {checks: []check{{0, 0, &unsure}, {5, 5, &failed}}},
	} {
		t.Run(name, func(t *testing.T) {
			var timers []record.FaultTimer
			var health Health
			for _, l := range test.checks {
				health = Health{}
				if l.fault != nil {
					health.Faults = []Fault{*l.fault}
				}
				timeline := Timeline{Earlier: timers, Began: time.Unix(int64(l.began), 0), Now: time.Unix(int64(l.ended), 0)}
				health, timers = health.Aged(timeline)
			}
			assert.Equal(t, []bool{test.lasting, test.final}, []bool{health.Faults[0].Age > New, health.Faults[0].Age == Final})
		})
	}
}

func TestAContainerThatComesUpAndDiesIsACrashLoop(t *testing.T) {
	now := time.Unix(100000, 0)
	for name, c := range map[string]struct {
		age, ran time.Duration
		reason   string
		restarts int32
		ready    bool
		want     bool
	}{
		"killed twice for memory, and ready again": {time.Minute, 14 * time.Second, "OOMKilled", 2, true, true},
		"killed once":                  {time.Minute, 14 * time.Second, "OOMKilled", 1, true, false},
		"killed twice in a month":      {720 * time.Hour, time.Hour, "OOMKilled", 2, true, false},
		"fails after it came up":       {2 * time.Minute, 20 * time.Second, "Error", 3, false, true},
		"misses the API server":        {2 * time.Minute, time.Second, "Error", 3, false, false},
		"has recovered from its start": {2 * time.Minute, 20 * time.Second, "Error", 3, true, false},
	} {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(now.Add(-c.age))}}
		status := corev1.ContainerStatus{Ready: c.ready, RestartCount: c.restarts}
		status.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{
			Reason: c.reason, StartedAt: metav1.NewTime(now.Add(-c.ran)), FinishedAt: metav1.NewTime(now),
		}
		assert.Equal(t, c.want, flaps(pod, status, now), name)
	}
}
