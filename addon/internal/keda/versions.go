package keda

import (
	"embed"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/generated"
)

//go:embed crds flags
var generatedFiles embed.FS

// versions takes its bounds from the Kubernetes versions that upstream tests each with.
func versions() []addon.Version {
	table := []addon.Version{
		{Number: "2.16.1", AutoFrom: "1.29", MinKubernetes: "1.29", MaxKubernetes: "1.31"},
		{Number: "2.18.3", AutoFrom: "1.32", MinKubernetes: "1.31", MaxKubernetes: "1.33"},
		{Number: "2.20.2", AutoFrom: "1.33", MinKubernetes: "1.33", MaxKubernetes: "1.35"},
		{Number: "2.21.0", AutoFrom: "1.36", MinKubernetes: "1.34", MaxKubernetes: "1.36", Retired: tokenAudiences()},
	}
	for i := range table {
		v := &table[i]
		v.CRDs = generated.CRDs(generatedFiles, v.Number)
		v.Programs = generated.Programs(generatedFiles, v.Number)
	}
	return table
}

// tokenAudiences lists the authentications that send a service account's token, which 2.21 refuses without an approved audience.
func tokenAudiences() []addon.Retired {
	var fields []addon.Retired
	for _, kind := range []string{"TriggerAuthentication", "ClusterTriggerAuthentication"} {
		fields = append(fields,
			addon.Retired{Kind: kind, Field: "spec.boundServiceAccountToken"},
			addon.Retired{Kind: kind, Field: "spec.hashiCorpVault.authentication", Value: "kubernetes"})
	}
	for i := range fields {
		fields[i].Change = "sends a service account's token only for an approved audience, so its triggers may fail"
		fields[i].Remedy = "approve the audience in the variable KEDA_SERVICE_ACCOUNT_TOKEN_AUDIENCES of operator.env; " +
			"or stay on the version that runs: addonctl update keda --version 2.20"
	}
	return fields
}
