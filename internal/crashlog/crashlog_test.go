package crashlog

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCausePicksTheLineThatSaysWhy(t *testing.T) {
	for log, want := range map[string]string{
		"unknown flag: --x\nUsage:\n  --error-rate float\n":                              "unknown flag: --x",
		"E0102 10:00:00.1   1 a.go:1] first\nF0102 10:00:01.2   1 b.go:2] last\nI0102 x": "last",
		"panic: boom\n\ngoroutine 1 [running]:\nmain.main()":                             "panic: boom",
		"I0102 10:00:00.1   1 a.go:1] all is well":                                       "",
	} {
		assert.Equal(t, want, Cause(log))
	}
}
