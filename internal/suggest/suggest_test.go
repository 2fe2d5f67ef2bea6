package suggest

import (
	"strings"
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

func TestOnlyAWordThatResemblesIsSuggested(t *testing.T) {
	valid := []string{"vpa", "metrics-server", "replicas", "list", "v"}
	for word, want := range map[string]string{
		"vap": "vpa", "VPA": "vpa", "metrics": "metrics-server", "metric-sever": "metrics-server", "replicaCount": "replicas", "lst": "list",
		"banana": "", "x": "", "": "", "istio": "", "resources": "", "cert-manager": "", strings.Repeat("vpa", 1000): "",
	} {
		assert.Equal(t, want, Meant(word, valid), word)
	}
	assert.Equal(t, "did you mean --list?", Advice("lst", valid, After("--")))
	assert.Equal(t, "the choices are vpa, metrics-server, replicas, list, v", Advice("banana", valid, After("--")))
}
