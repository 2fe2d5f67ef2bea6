package hpa

import (
	"fmt"
	"math"
	"slices"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/snapshot"
)

const (
	mebibyte, gibibyte = 1 << 20, 1 << 30
	milli, percent     = 1000, 100
)

// number reads a quantity or a percentage. It is zero for anything else.
func number(text string) float64 {
	quantity, _ := resource.ParseQuantity(strings.TrimSuffix(text, "%"))
	return quantity.AsApproximateFloat64()
}

// size is what one pod has of a metric's resource, in cores or bytes. Each is zero if it is not set or not known.
type size struct{ request, limit float64 }

func (e *exam) sizeOf(m snapshot.Metric) size {
	i := slices.IndexFunc(e.pods, func(pod *snapshot.Pod) bool { return pod.Active() && e.workloadOf(pod) == e.target.Key })
	if i < 0 {
		return size{}
	}
	pod, name := e.pods[i], corev1.ResourceName(m.Name)
	var sum size
	limited := pod.Spec.Requests == snapshot.Amounts{}
	for _, c := range measured(pod, m) {
		c = e.Defaulted(pod, c)
		request, _ := c.Requests.Get(name)
		limit, set := c.Limits.Get(name)
		sum.request, sum.limit, limited = sum.request+float64(request), sum.limit+float64(limit), limited && set
	}
	if !limited {
		sum.limit = 0
	}
	if name == corev1.ResourceCPU {
		sum.request, sum.limit = sum.request/milli, sum.limit/milli
	}
	return sum
}

// doubt says why a target cannot be meant, and what may be. The zero value is a plausible target.
type doubt struct{ why, meant string }

// plausibleTargets checks that a pod's use can be both below and above each target.
func (e *exam) plausibleTargets() {
	for i, m := range e.spec.Metrics {
		if m.Type != autoscalingv2.ResourceMetricSourceType && m.Type != autoscalingv2.ContainerResourceMetricSourceType {
			continue
		}
		var d doubt
		switch target := number(m.Target); {
		case target <= 0:
		case m.Utilization:
			d = doubtShare(target, e.sizeOf(m))
		case m.Name == string(corev1.ResourceCPU):
			d = doubtCPU(target, e.sizeOf(m))
		case m.Name == string(corev1.ResourceMemory):
			d = doubtMemory(target, e.sizeOf(m))
		}
		if d.why != "" {
			e.warn(addon.HPATargetImplausible, fmt.Sprintf("The %s target %s %s.", m.Name, m.Target, d.why), e.setTarget(i, d.meant))
		}
	}
}

const (
	neverReached = "so it never adds a replica"
	// A target that is this many times the request, and large in itself, is out of reach even without a limit.
	farAboveRequest = 20
	usualShare      = 0.8
)

func doubtShare(target float64, pod size) doubt {
	if pod.limit == 0 || pod.request == 0 || target <= percent*pod.limit/pod.request {
		return doubt{}
	}
	return doubt{
		fmt.Sprintf("is a share of the request, and the limit holds a pod at %.0f%%, %s", percent*pod.limit/pod.request, neverReached),
		fmt.Sprint(percent * usualShare),
	}
}

func doubtCPU(cores float64, pod size) doubt {
	const manyCores, mostCores = 16, 64
	huge := cores >= manyCores && cores >= farAboveRequest*pod.request && (pod.request > 0 || cores >= mostCores)
	if pod.limit > 0 && cores <= pod.limit || pod.limit == 0 && !huge {
		return doubt{}
	}
	// The number was meant as millicores, perhaps with the unit of memory behind it.
	meant := cores
	if meant >= mebibyte {
		meant /= mebibyte
	}
	if meant < manyCores || pod.limit > 0 && meant > pod.limit*milli {
		meant = pod.request * milli * usualShare
	}
	why := fmt.Sprintf("means %.12g cores for each pod, more than it can use, %s", cores, neverReached)
	return doubt{why, fmt.Sprintf("%.0fm", max(meant, 1))}
}

func doubtMemory(bytes float64, pod size) doubt {
	const fewGibibytes, mostGibibytes = 16, 64
	if bytes < mebibyte {
		d := doubt{why: fmt.Sprintf("means %.12g bytes for each pod, less than any uses, so it holds the replicas at the maximum", bytes)}
		switch {
		case bytes != math.Trunc(bytes):
			// The suffix m is a thousandth.
			d.meant = fmt.Sprintf("%.0fMi", bytes*milli)
		case bytes < fewGibibytes:
			d.meant = fmt.Sprintf("%.0fGi", bytes)
		case bytes < mostGibibytes*milli:
			d.meant = fmt.Sprintf("%.0fMi", bytes)
		default:
			d.meant = fmt.Sprintf("%.0fMi", bytes/milli)
		}
		if pod.limit > 0 && number(d.meant) > pod.limit {
			d.meant = usualMemory(pod)
		}
		return d
	}
	huge := pod.request > 0 && bytes >= mostGibibytes*gibibyte && bytes >= farAboveRequest*pod.request
	if pod.limit > 0 && bytes <= pod.limit || pod.limit == 0 && !huge {
		return doubt{}
	}
	return doubt{"is more than a pod can use, " + neverReached, usualMemory(pod)}
}

func usualMemory(pod size) string {
	return fmt.Sprintf("%.0fMi", max(pod.request*usualShare/mebibyte, 1))
}

// setTarget is the remedy that gives the metric at a position another target.
func (e *exam) setTarget(position int, value string) string {
	m := e.spec.Metrics[position]
	source := "resource"
	if m.Type == autoscalingv2.ContainerResourceMetricSourceType {
		source = "containerResource"
	}
	heading := "Write the amount with its unit, or use a Utilization target for a percentage. For example:"
	path, encoded := fmt.Sprintf("/spec/metrics/%d/%s/target/averageValue", position, source), finding.JSON(value)
	if m.Utilization {
		heading = "Choose a percentage that a pod can reach, or use an AverageValue target for an amount. For example:"
		path, encoded = fmt.Sprintf("/spec/metrics/%d/%s/target/averageUtilization", position, source), value
	}
	if e.object != nil {
		path, encoded = fmt.Sprintf("/spec/triggers/%d/metadata/value", position), finding.JSON(value)
	}
	patch := fmt.Sprintf(`[{"op":"replace","path":%q,"value":%s}]`, path, encoded)
	return heading + "\n" + finding.Kubectl("patch", e.spec.Key, "--type=json", "-p", patch)
}

// atMaximum reports an HPA that wants far more replicas than it may have, unless another finding says why.
func (e *exam) atMaximum() {
	// The controller's own tolerance is a tenth.
	const farAbove = 1.5
	h := e.hpa
	if h.CurrentReplicas < h.MaxReplicas || h.MinReplicas >= h.MaxReplicas || !e.shows(h.Metrics) ||
		len(e.problems()) > 0 || e.resized[e.target.Key] {
		return
	}
	var worst snapshot.Metric
	ratio := 0.0
	for _, m := range h.Metrics {
		comparable := number(m.Target) > 0 && strings.HasSuffix(m.Current, "%") == m.Utilization
		if comparable && number(m.Current)/number(m.Target) > ratio {
			worst, ratio = m, number(m.Current)/number(m.Target)
		}
	}
	if ratio < farAbove {
		return
	}
	needed := int(min(math.Ceil(ratio*float64(h.CurrentReplicas)), math.MaxInt32))
	e.Add(addon.HPAAtMaximum, addon.Warning, h.Key,
		fmt.Sprintf("The HPA is at its maximum of %d replicas, and %s is at %s against a target of %s. It would take about %d.",
			h.MaxReplicas, worst.Name, worst.Current, worst.Target, needed), e.raiseMaximum(worst, ratio, needed))
}

func (e *exam) raiseMaximum(m snapshot.Metric, ratio float64, needed int) string {
	const hopeless = 10
	first := "If the target is right"
	switch {
	case ratio > hopeless:
		return "So wide a gap is rarely load. Check the unit of the target, and the pods' requests:\n" + finding.Kubectl("edit", e.spec.Key)
	case m.Utilization && m.Name == string(corev1.ResourceMemory):
		first = "More replicas rarely lower the memory that each uses, so first raise the pods' request. If it does follow the load"
	case m.Utilization:
		first = "If the pods' requests are right"
	}
	path := "spec.maxReplicas"
	if e.object != nil {
		path = "spec.maxReplicaCount"
	}
	return first + ", allow more replicas:\n" + finding.Patch(e.spec.Key, path, needed)
}
