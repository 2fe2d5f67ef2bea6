package hpa

import (
	"fmt"
	"maps"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/metrics"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// triggersWork reports whether anything still sets the replicas, by the status that KEDA writes after each poll.
func (e *exam) triggersWork() bool {
	object := e.object
	reason := func(name string) bool {
		return slices.ContainsFunc(object.Conditions, func(c snapshot.Condition) bool { return c.Reason == name })
	}
	which := "A trigger fails"
	if len(object.Failures) > 0 {
		which = "KEDA cannot read " + finding.List(slices.Sorted(maps.Keys(object.Failures)))
	}
	evidence := ""
	if said := e.said(failedExternal); said != "" {
		evidence = " The HPA controller says: " + said
	}
	_, fallsBack := object.Conditions.Find("Fallback", true)
	switch {
	case fallsBack && object.Fallback != nil:
		e.warn(addon.TriggerFailing, fmt.Sprintf("%s, so %s runs on its fallback, not on its load.", which, e.target.Reference),
			e.checkTriggers())
	case reason(triggerError) || reason(scalingDegraded):
		effect := fmt.Sprintf("%s keeps the replicas that it has.%s", e.target.Reference, evidence)
		if e.atZero() {
			effect = fmt.Sprintf("nothing wakes %s from zero.", e.target.Reference)
		}
		return e.fail(addon.TriggerFailing, which+", so "+effect, e.checkTriggers())
	case reason(partialTriggerError) || len(object.Failures) > 0:
		e.warn(addon.TriggerFailing, fmt.Sprintf("%s, and the HPA removes no replica while a metric is missing.%s", which, evidence),
			e.checkTriggers())
	}
	return true
}

func (e *exam) checkTriggers() string {
	var sources, credentials []string
	if e.object != nil {
		for _, trigger := range e.object.Triggers {
			if !trigger.OnResource() {
				sources = append(sources, trigger.Type)
			}
			if trigger.Authentication != nil {
				credentials = append(credentials, trigger.Authentication.String())
			}
		}
	}
	distinct := func(names []string) string { return finding.List(slices.Compact(slices.Sorted(slices.Values(names)))) }
	remedy := "Check the trigger's metadata, and that KEDA's operator can reach its source from the operator's own namespace"
	if len(sources) > 0 {
		remedy = "Check the metadata for " + distinct(sources) + ", and that KEDA's operator can reach the source from its own namespace"
	}
	if len(credentials) > 0 {
		remedy += ", with the credentials of " + distinct(credentials)
	}
	return remedy + ". The operator's log has the error:\n" + e.keda.OperatorLog()
}

// kedaAnswers tells apart, by the HPA controller's complaint, a trigger that fails and an adapter that cannot ask the operator.
func (e *exam) kedaAnswers() bool {
	if !e.fromKEDA() || e.said(failedExternal) == "" {
		return true
	}
	api := snapshot.Key{Kind: snapshot.KindAPIService, Name: "v1beta1." + metrics.ExternalGroup}
	if said := e.said("error when getting metric values", "no matching metrics found"); said != "" {
		reported := slices.ContainsFunc(e.problems(), func(f addon.Finding) bool { return f.Code == addon.TriggerFailing })
		return !reported && e.fail(addon.TriggerFailing, "KEDA has no value for a trigger. The HPA controller says: "+said, e.checkTriggers())
	}
	if said := e.said("gRPC connection", "code = Unavailable", "time allotted", "deadline exceeded"); said != "" {
		e.unavailable(api, "KEDA's adapter gets no answer from the operator, so nothing scales beyond one replica. "+said,
			"Let the adapter reach the operator's Service on port 9666: check cluster DNS, the cluster domain in its "+
				"--metrics-service-address, NetworkPolicies, and that both have the same certificate.")
		return false
	}
	if said := e.said("unable to handle the request"); said != "" {
		e.unavailable(api, "KEDA's adapter does not answer the HPA controller. "+said,
			"Check the adapter's pods, and that the APIService's caBundle signs the certificate that they serve.")
		return false
	}
	return true
}
