package upgrade

import (
	"fmt"
	"slices"
	"strings"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/shell"
)

// doctorCodes are the findings of doctor that bear on an upgrade. The rest are about single workloads.
var doctorCodes = []addon.Code{
	addon.MetricsAPIMissing, addon.MetricsAPIUnavailable, addon.CustomMetricsAPIMissing, addon.AggregationNotConfigured,
	addon.KubeletCertUntrusted, addon.HPAAccessDenied, addon.RecommenderAccessDenied, addon.ScaleAccessDenied, addon.StaleWebhook,
	addon.StoredVersionStale,
}

// installCodes say that VPA does not work. That holds up an upgrade only where it keeps drained pods from coming back.
var installCodes = []addon.Code{
	addon.WebhookMissing, addon.WebhookUnreachable, addon.WebhookCertInvalid, addon.DuplicateWebhook, addon.DuplicateInstall,
	addon.CRDOutdated, addon.LeaseConflict, addon.StatusLeaseStale, addon.ReleaseStuck,
}

func bearsOnUpgrade(code addon.Code) bool {
	return slices.Contains(doctorCodes, code) || slices.Contains(installCodes, code)
}

func refusesPods(s *snapshot.Snapshot, f addon.Finding) bool {
	configuration := s.Webhooks.Get(snapshot.KindWebhook, "", f.Object.Name)
	return (f.Code == addon.WebhookUnreachable || f.Code == addon.WebhookCertInvalid) && configuration != nil &&
		slices.ContainsFunc(configuration.Entries, func(entry snapshot.Webhook) bool { return entry.FailsClosed })
}

// checkHealth finds what is broken today, and would hold up an upgrade or be blamed on it.
func (r *Result) checkHealth(s *snapshot.Snapshot, webhooks []Webhook) {
	var shared addon.Report
	general := blockingWebhooks(webhooks)
	if s != nil {
		shared = doctor.Examine(s, "").Report
		shared.Findings = slices.DeleteFunc(shared.Findings, func(f addon.Finding) bool { return !bearsOnUpgrade(f.Code) })
		for i, f := range shared.Findings {
			if f.Severity == addon.Error && slices.Contains(installCodes, f.Code) && !refusesPods(s, f) {
				shared.Findings[i].Severity = addon.Warning
			}
		}
		shared.Skipped = slices.DeleteFunc(shared.Skipped, func(s addon.Skipped) bool { return !bearsOnUpgrade(s.Code) })
		general = append(general, unavailableAPIs(s)...)
		if !s.Knows(snapshot.KindAPIService, "") {
			r.Skipped = append(r.Skipped, addon.Skipped{Code: addon.APIServiceUnavailable, Why: s.Why(snapshot.KindAPIService)})
		}
	}
	r.Merge(shared)
	for _, finding := range general {
		// Doctor knows VPA's webhook and the metrics API better, so its error replaces the general one.
		if !slices.ContainsFunc(shared.Findings, func(f addon.Finding) bool { return f.Object == finding.Object && f.Severity == addon.Error }) {
			r.add(finding)
		}
	}
}

func blockingWebhooks(webhooks []Webhook) []addon.Finding {
	var findings []addon.Finding
	for _, webhook := range webhooks {
		if webhook.Backend == Serving {
			continue
		}
		state := "does not exist"
		if webhook.Backend == NoReadyPod {
			state = "has no ready pod"
		}
		findings = append(findings, addon.Finding{
			Code: addon.WebhookBlocksRequests, Severity: addon.Error, Object: webhook.Configuration,
			Message: fmt.Sprintf("its entry %s fails closed, and %s %s, so every request that it matches is refused",
				webhook.Name, webhook.Service, state),
			Remedy: "start what serves it, or if that is gone for good: " + deleteCommand(webhook.Configuration),
		})
	}
	return findings
}

func unavailableAPIs(s *snapshot.Snapshot) []addon.Finding {
	var findings []addon.Finding
	for _, api := range s.APIServices.Sorted() {
		condition, unavailable := api.Conditions.Find("Available", false)
		if !unavailable || api.Service == nil {
			continue
		}
		ref := addon.ObjectRef{Kind: "APIService", Name: api.Name}
		findings = append(findings, addon.Finding{
			Code: addon.APIServiceUnavailable, Severity: addon.Error, Object: ref,
			Message: fmt.Sprintf("it is not available (%s: %s), so discovery fails in part and namespaces cannot be deleted",
				condition.Reason, condition.Message),
			Remedy: fmt.Sprintf("repair %s, or if that is gone for good: %s", api.Service.Key(), deleteCommand(ref)),
		})
	}
	return findings
}

func deleteCommand(ref addon.ObjectRef) string {
	return "kubectl delete " + strings.ToLower(ref.Kind) + " " + shell.Quote(ref.Name)
}

func (r *Result) checkBudgets(budgets []policyv1.PodDisruptionBudget, addons []Enabled) {
	for _, budget := range budgets {
		finding := addon.Finding{
			Code: addon.DrainBlocked, Severity: addon.Error,
			Object: addon.ObjectRef{Kind: "PodDisruptionBudget", Namespace: budget.Namespace, Name: budget.Name},
		}
		name, status := shell.Quote(budget.Labels[addon.AddonLabel]), budget.Status
		unavailable, err := intstr.GetScaledValueFromIntOrPercent(budget.Spec.MaxUnavailable, 1, true)
		switch stuck := status.DisruptionsAllowed == 0 && status.CurrentHealthy > 0; {
		case err == nil && unavailable == 0, stuck && status.CurrentHealthy >= status.ExpectedPods:
			finding.Message = "it was edited to allow no eviction, so a drain would wait for ever"
			finding.Remedy = "addonctl reconcile " + name
			if isDeclared(addons, budget.Labels[addon.AddonLabel]) {
				finding.Message = "it allows no eviction, so a drain would wait for ever"
				finding.Remedy = "raise the replicas, or loosen the budget, with: addonctl update " + name + " --set KEY=VALUE"
			}
		case stuck:
			finding.Message = fmt.Sprintf("only %d of its %d pods are healthy, so it allows no eviction and a drain would wait",
				status.CurrentHealthy, status.ExpectedPods)
			finding.Remedy = "get the other pods ready, or lower the replicas; to see why they are not: addonctl status " + name
		default:
			continue
		}
		r.add(finding)
	}
}
