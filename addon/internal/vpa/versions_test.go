package vpa

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"addonctl.dev/addonctl/addon/internal/carry/carrytest"
	"addonctl.dev/addonctl/charts"
)

func TestEveryVersionAcceptsTheChartsFlags(t *testing.T) {
	for _, v := range versions() {
		t.Run(v.Number, func(t *testing.T) {
			ours := carrytest.Render(t, recogniser{}, charts.VPA(), v.Number, nil)
			for _, c := range chartComponents {
				carrytest.Accepts(t, v.Programs[c.key+".extraArgs"], ours.Workloads[c.name])
			}
			assert.NotEmpty(t, v.Retired)
			assert.Len(t, v.CRDs, 2)
		})
	}
}

func TestTheInPlaceOrRecreateGateEndsWith16(t *testing.T) {
	var knownTo []string
	for _, v := range versions() {
		for _, gate := range v.Programs["updater.extraArgs"].FeatureGates {
			if gate == "InPlaceOrRecreate" {
				knownTo = append(knownTo, v.Number)
			}
		}
	}
	assert.Equal(t, []string{"1.5.1", "1.6.0"}, knownTo)
}
