// Package keda knows whether KEDA runs, whoever installed it, and which ScaledObjects it refuses.
package keda

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/metrics"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/recognise"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// State says whether KEDA's operator runs.
type State int

// The states of the operator.
const (
	// Unknown means that the snapshot cannot tell, as manifests cannot.
	Unknown State = iota
	// Running means that an operator has a ready pod.
	Running
	// Down means that the operator is absent, stopped or without a ready pod.
	Down
	// Unseen means that a dump lacks the operator, and holds other signs that it is gone.
	Unseen
)

// Install is what a snapshot shows of KEDA.
type Install struct {
	State State
	// Fault says why the state is not Running, and for Down and Unseen how to cure it.
	running.Fault
	// Operator and Adapter are nil if the snapshot has none that is meant to run.
	Operator, Adapter *running.Component
}

const enable = "addonctl enable keda"

// Find looks for KEDA in a snapshot.
func Find(s *snapshot.Snapshot, components running.Components) Install {
	var k Install
	if adapters := components.Of(recognise.KEDAAdapter); len(adapters) > 0 {
		k.Adapter = adapters[0]
	}
	operators := components.Of(recognise.KEDAOperator)
	if len(operators) > 0 {
		k.Operator = operators[max(0, slices.IndexFunc(operators, func(c *running.Component) bool { return !c.Fails() }))]
	}
	switch stopped := stoppedOperator(s); {
	case !s.Observed():
		k.Why = "manifests do not show whether KEDA runs"
	case operators.AllFail():
		k.State, k.Why = Down, k.Operator.WhyDown()
		k.Remedy = "Find out why KEDA's operator is not ready:\n" + finding.Kubectl("describe", k.Operator.Key) + "\n" + k.OperatorLog()
	case k.Operator != nil:
		k.State = Running
	case stopped != nil:
		k.State, k.Why = Down, stopped.Key.String()+" is scaled to zero"
		k.Remedy = finding.Repair(&stopped.Meta, "Start KEDA's operator:\n"+finding.Kubectl("scale", stopped.Key, "--replicas=1"))
	default:
		k.State, k.Why = absence(s, components)
		k.Remedy = k.Reinstall()
	}
	return k
}

func stoppedOperator(s *snapshot.Snapshot) (first *snapshot.Workload) {
	for _, w := range s.Workloads {
		program := w.Template.Program
		if program != nil && program.Component == recognise.KEDAOperator && w.Kind == snapshot.KindDeployment && !w.Deleting &&
			(first == nil || w.Compare(first.Key) < 0) {
			first = w
		}
	}
	return first
}

// absence judges a snapshot that holds no operator.
func absence(s *snapshot.Snapshot, components running.Components) (State, string) {
	api := metrics.Registration(s, metrics.ExternalGroup)
	isKEDAs := metrics.AdapterBehind(s, api, components) == metrics.KEDA
	hasOtherParts := len(components.Of(recognise.KEDAAdapter, recognise.KEDAWebhooks)) > 0
	switch {
	case !s.Knows(snapshot.KindDeployment, ""):
		return Unknown, s.Why(snapshot.KindDeployment)
	case isKEDAs && !hasOtherParts && !hasNoServer(api):
		// KEDA may run from images that nobody could recognise, or outside the cluster.
		return Unknown, "no Deployment of KEDA's operator was recognised"
	case s.Live:
		return Down, "no Deployment in the cluster runs its operator"
	case hasOtherParts || isKEDAs || api == nil && s.Knows(snapshot.KindAPIService, "") || hasSystemWorkloads(s):
		return Unseen, "no Deployment in the input runs its operator"
	}
	return Unknown, "the input lacks KEDA's own namespace"
}

func hasNoServer(api *snapshot.APIService) bool {
	condition, down := api.Conditions.Find("Available", false)
	return down && (condition.Reason == "ServiceNotFound" || strings.Contains(condition.Reason, "Endpoints"))
}

// hasSystemWorkloads reports whether a dump looks like one of all namespaces.
func hasSystemWorkloads(s *snapshot.Snapshot) bool {
	for key := range s.Workloads {
		if key.Namespace == metav1.NamespaceSystem {
			return true
		}
	}
	return false
}

// Reinstall is the step that brings back a missing part of KEDA.
func (k Install) Reinstall() string {
	for _, part := range []*running.Component{k.Operator, k.Adapter} {
		if part != nil {
			return finding.Repair(&part.Meta, "Apply the chart or the manifests of the KEDA in "+part.Namespace+" again.")
		}
	}
	if k.State == Unknown {
		return "Apply the chart or the manifests of your KEDA again. If addonctl manages it, or there is none:\n" + enable
	}
	return "Install KEDA. It picks up the ScaledObjects that exist:\n" + enable
}

// OperatorLog is the command that shows the operator's log.
func (k Install) OperatorLog() string {
	if k.Operator == nil {
		return "kubectl -n keda logs deployment/keda-operator"
	}
	return finding.Kubectl("logs", k.Operator.Key)
}
