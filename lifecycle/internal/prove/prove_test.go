package prove

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"addonctl.dev/addonctl/addon"
)

func TestAFaultLastsAndEndsPatienceOnlyWithoutABreak(t *testing.T) {
	failed := Fault{Finding: addon.Finding{Code: addon.WebhookUnreachable}, Component: "a", Proof: "webhook", Patience: 30 * time.Second}
	echo, unsure := failed, failed
	echo.Echo, unsure.Unsure = true, true
	type look struct {
		began, ended int
		fault        *Fault
	}
	for name, test := range map[string]struct {
		looks          []look
		lasting, final bool
	}{
		"one slow probe is one lost probe":      {looks: []look{{0, 6, &failed}}},
		"two at once are a blip":                {looks: []look{{0, 0, &failed}, {1, 1, &failed}}},
		"two that span three seconds last":      {looks: []look{{0, 0, &failed}, {3, 3, &failed}}, lasting: true},
		"a pass in between starts again":        {looks: []look{{0, 0, &failed}, {20, 20, nil}, {40, 40, &failed}}},
		"patience ends":                         {looks: []look{{0, 0, &failed}, {30, 30, &failed}}, lasting: true, final: true},
		"patience begins after the rollout":     {looks: []look{{0, 0, &echo}, {40, 40, &failed}}, lasting: true},
		"an echo is never final":                {looks: []look{{0, 0, &echo}, {90, 90, &echo}}, lasting: true},
		"another policy's answer does not last": {looks: []look{{0, 0, &unsure}, {5, 5, &failed}}},
	} {
		t.Run(name, func(t *testing.T) {
			var clock Clock
			var health Health
			for _, l := range test.looks {
				if health = (Health{}); l.fault != nil {
					health.Faults = []Fault{*l.fault}
				}
				clock.Stamp(&health, time.Unix(int64(l.began), 0), time.Unix(int64(l.ended), 0))
			}
			assert.Equal(t, []bool{test.lasting, test.final}, []bool{health.Faults[0].Lasting, health.Faults[0].Final})
		})
	}
}

func TestLastErrorPicksTheLineThatSaysWhy(t *testing.T) {
	for log, want := range map[string]string{
		"unknown flag: --x\nUsage:\n  --error-rate float\n":                              "unknown flag: --x",
		"E0102 10:00:00.1   1 a.go:1] first\nF0102 10:00:01.2   1 b.go:2] last\nI0102 x": "last",
		"panic: boom\n\ngoroutine 1 [running]:\nmain.main()":                             "panic: boom",
		"I0102 10:00:00.1   1 a.go:1] all is well":                                       "",
	} {
		assert.Equal(t, want, lastError(log))
	}
}
