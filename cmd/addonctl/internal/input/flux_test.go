package input

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func fluxPage(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("../../../../docs/flux.md")
	require.NoError(t, err)
	return string(page)
}

func TestTheDocumentsOfTheFluxPageAreValid(t *testing.T) {
	block := regexp.MustCompile("(?s)   ```yaml(.*?)```").FindStringSubmatch(fluxPage(t))
	require.NotNil(t, block)
	valid, err := validateText(strings.ReplaceAll(block[1], "\n   ", "\n"))
	require.NoError(t, err)
	assert.Equal(t, Valid{Addons: 1, Definitions: 1}, valid)
}

// Renovate's expressions are RE2, as Go's are.
func TestTheRenovateRuleFindsTheRowsOfTheFluxPage(t *testing.T) {
	text, err := os.ReadFile("../../../../examples/renovate.json")
	require.NoError(t, err)
	var config struct {
		CustomManagers []struct{ MatchStrings []string }
	}
	require.NoError(t, json.Unmarshal(text, &config))
	var found []string
	for _, manager := range config.CustomManagers {
		for _, groups := range regexp.MustCompile(manager.MatchStrings[0]).FindAllStringSubmatch(fluxPage(t), -1) {
			found = append(found, strings.Join(groups[1:], " "))
		}
	}
	assert.Equal(t, []string{
		"1.19.1 mirror.example.com/charts/cert-manager",
		"1.19.0 external-dns https://charts.example.com",
		"2.2.5 reloader https://charts.example.com",
	}, found)
}
