package vpa

import (
	"embed"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/generated"
)

//go:embed crds flags
var generatedFiles embed.FS

// versions takes its bounds from the table in the installation guide of 1.8.1. That table starts at 1.6, so 1.5 has
// the minimum of its own guide, and ends as the others do: two minors after the one it was made for.
func versions() []addon.Version {
	table := []addon.Version{
		{Number: "1.5.1", AutoFrom: "1.29", MinKubernetes: "1.28", MaxKubernetes: "1.35"},
		{Number: "1.6.0", AutoFrom: "1.34", MinKubernetes: "1.34", MaxKubernetes: "1.36"},
		{Number: "1.7.3", AutoFrom: "1.35", MinKubernetes: "1.35", MaxKubernetes: "1.37"},
		{Number: "1.8.1", AutoFrom: "1.36", MinKubernetes: "1.36", MaxKubernetes: "1.38"},
	}
	for i := range table {
		v := &table[i]
		v.CRDs = generated.CRDs(generatedFiles, v.Number)
		v.Programs = generated.Programs(generatedFiles, v.Number)
		v.Retired = []addon.Retired{{
			Kind: "VerticalPodAutoscaler", Field: "spec.updatePolicy.updateMode", Value: "Auto", Instead: "Recreate",
		}}
	}
	return table
}
