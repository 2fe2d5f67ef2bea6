package suggest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNearest(t *testing.T) {
	valid := []string{"vpa", "metrics-server", "replicas", "resources", "admissionController", "updater"}
	for word, want := range map[string]string{
		"vap":                  "vpa",
		"VPA":                  "vpa",
		"metrics":              "metrics-server",
		"replicaCount":         "replicas",
		"resource":             "resources",
		"admission":            "admissionController",
		"admission-controller": "admissionController",
	} {
		assert.Equal(t, want, Nearest(word, valid), word)
	}
	assert.Empty(t, Nearest("vpa", nil))
}
