package metricsserver

import (
	"embed"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/generated"
)

//go:embed flags
var generatedFiles embed.FS

func versions() []addon.Version {
	table := []addon.Version{
		{Number: "0.7.2", AutoFrom: "1.29", MinKubernetes: "1.27"},
		{Number: "0.8.1", AutoFrom: "1.31", MinKubernetes: "1.31"},
	}
	for i := range table {
		table[i].Programs = generated.Programs(generatedFiles, table[i].Number)
	}
	return table
}
