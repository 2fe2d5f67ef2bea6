package vpa

import (
	"fmt"
	"maps"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
)

const cpu, memory = corev1.ResourceCPU, corev1.ResourceMemory

var resources = []corev1.ResourceName{cpu, memory}

// amount is zero for what is not set.
func amount(amounts snapshot.Amounts, name corev1.ResourceName) int64 {
	value, _ := amounts.Get(name)
	return value
}

// manages reports whether VPA sizes a container. It leaves all init containers alone, and those that it has not seen.
func (e *Exam) manages(container snapshot.Container) bool {
	return !container.Init && !container.Unobserved && e.vpa.Policy(container.Name).Mode != modeOff
}

// controls reports whether VPA sets a container's request for a resource.
func (e *Exam) controls(container snapshot.Container, name corev1.ResourceName) bool {
	controlled := e.vpa.Policy(container.Name).Resources
	return e.manages(container) && (controlled == nil || slices.Contains(*controlled, name))
}

// injected are sidecars that a webhook adds to pods, so that no template shows them.
var injected = []string{
	"istio-proxy", "linkerd-proxy", "vault-agent", "daprd", "envoy", "consul-dataplane", "kuma-sidecar", "otc-container",
	"gke-gcsfuse-sidecar",
}

func (e *Exam) containerPolicies() {
	if len(e.vpa.Policies) == 0 {
		return
	}
	isInit := map[string]bool{}
	note := func(spec snapshot.PodSpec) {
		for _, c := range spec.Containers {
			isInit[c.Name] = c.Init
		}
	}
	for _, pod := range e.pods {
		note(pod.Spec)
	}
	if e.target.Workload != nil {
		note(e.target.Workload.Template)
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(isInit)), func(name string) bool { return isInit[name] })
	var unmatched []string
	remedy := "Name one of the containers, or \"*\" for all:\n" + finding.Kubectl("edit", e.vpa.Key)
	for i, p := range e.vpa.Policies {
		switch init, found := isInit[p.Container]; {
		case p.Container == "*" || found && (!init || p.Mode == modeOff):
		case found:
			unmatched = append(unmatched, fmt.Sprintf("%q (an init container, which VPA leaves alone)", p.Container))
		case owner.IsTemplate(e.pods[0]) && slices.Contains(injected, p.Container):
			e.Skip("a template does not show injected sidecars", addon.ContainerPolicyUnmatched)
		default:
			unmatched = append(unmatched, fmt.Sprintf("%q", p.Container))
			if meant := finding.CorrectTypo(p.Container, names); meant != "" && e.vpa.Policy(meant).Container != meant {
				remedy = fmt.Sprintf("If you meant %s:\n%s", meant, e.replaceInPolicy(i, "containerName", finding.JSON(meant)))
			}
		}
	}
	if len(unmatched) > 0 {
		e.report(addon.ContainerPolicyUnmatched, addon.Warning,
			fmt.Sprintf("The policy for %s applies to no container. The pods have: %s.", finding.List(unmatched), finding.List(names)), remedy)
	}
}

// podScalers lists the HPAs and ScaledObjects that scale the pods, at any level of their chain.
func (e *Exam) podScalers() []*snapshot.Scaler {
	var scalers []*snapshot.Scaler
	for _, link := range e.Beyond(e.Of(e.pods[0])).Links {
		if link.Key != e.target.Key {
			scalers = append(scalers, e.scalers.Of(link.Key)...)
		}
	}
	return append(scalers, e.scalers.Of(e.target.Key)...)
}

func (e *Exam) hpaConflict() {
	// ScaledObjects may be known even so.
	e.Knows(snapshot.KindHPA, e.vpa.Namespace, addon.HPAConflict)
	for _, scaler := range e.podScalers() {
		var shared []string
		for _, name := range resources {
			if slices.ContainsFunc(scaler.Metrics, func(m snapshot.Metric) bool { return m.Name == string(name) && e.moves(m) }) {
				shared = append(shared, string(name))
			}
		}
		if len(shared) == 0 || scaler.MinReplicas == scaler.MaxReplicas {
			continue
		}
		kind := scaler.ShortKind()
		remedy := "Have the " + kind + " scale on an AverageValue, which does not depend on the request, " +
			"or keep the VPA for its recommendation:\n" +
			finding.Patch(e.vpa.Key, modePath, modeOff)
		if len(shared) == 1 {
			other := map[string]corev1.ResourceName{"cpu": memory, "memory": cpu}[shared[0]]
			remedy = fmt.Sprintf("Leave %s to the %s: set controlledResources to [%s] in each container policy:\n", shared[0], kind, other)
			if len(e.vpa.Policies) > 0 {
				remedy += finding.Kubectl("edit", e.vpa.Key)
			} else {
				remedy += finding.Kubectl("patch", e.vpa.Key, "--type=merge", "-p",
					`{"spec":{"resourcePolicy":{"containerPolicies":[{"containerName":"*","controlledResources":["`+string(other)+`"]}]}}}`)
			}
		}
		e.report(addon.HPAConflict, addon.Warning,
			fmt.Sprintf("The %s %s scales on %s as a share of the request, and this VPA changes that request. Replicas and sizes will swing.",
				kind, scaler.Name, finding.List(shared)), remedy)
		return
	}
}

// moves reports whether VPA changes a request by which the HPA divides.
func (e *Exam) moves(m snapshot.Metric) bool {
	name, spec := corev1.ResourceName(m.Name), e.pods[0].Spec
	if _, podLevel := spec.Requests.Get(name); !m.Utilization || podLevel && m.Type == autoscalingv2.ResourceMetricSourceType {
		return false
	}
	return slices.ContainsFunc(spec.Containers, func(c snapshot.Container) bool {
		p := e.vpa.Policy(c.Name)
		pinned := amount(p.Max, name) > 0 && amount(p.Max, name) == amount(p.Min, name)
		return (m.Container == "" || m.Container == c.Name) && e.controls(c, name) && !pinned
	})
}
