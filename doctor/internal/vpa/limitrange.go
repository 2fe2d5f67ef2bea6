package vpa

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// ranges are a namespace's LimitRanges as VPA merges them: the highest minimum and the lowest maximum of each type.
type ranges struct{ container, pod snapshot.Limit }

func mergeRanges(limitRanges []*snapshot.LimitRange) (merged ranges) {
	for _, limitRange := range limitRanges {
		for _, limit := range limitRange.Limits {
			switch limit.Type {
			case corev1.LimitTypeContainer:
				narrow(&merged.container, limit)
			case corev1.LimitTypePod:
				narrow(&merged.pod, limit)
			}
		}
	}
	return merged
}

func narrow(merged *snapshot.Limit, limit snapshot.Limit) {
	higher := func(a, b *int64) *int64 {
		if a == nil || b != nil && *b > *a {
			return b
		}
		return a
	}
	lower := func(a, b *int64) *int64 {
		if a == nil || b != nil && *b < *a {
			return b
		}
		return a
	}
	merged.Min = snapshot.Amounts{CPU: higher(merged.Min.CPU, limit.Min.CPU), Memory: higher(merged.Min.Memory, limit.Min.Memory)}
	merged.Max = snapshot.Amounts{CPU: lower(merged.Max.CPU, limit.Max.CPU), Memory: lower(merged.Max.Memory, limit.Max.Memory)}
	merged.Default = limit.Default.Or(merged.Default)
}

// requestRange is the range of requests with which a container's limit, kept in proportion, stays within the LimitRanges.
func (e *Exam) requestRange(now size, name corev1.ResourceName) (least, most int64) {
	allowed := e.ranges.container
	least, most = amount(allowed.Min, name), amount(allowed.Max, name)
	limit := cmp.Or(now.limit, amount(allowed.Default, name))
	if now.request > 0 {
		most = ratio{numerator: now.request, denominator: limit}.times(most)
	}
	return least, most
}

func (e *Exam) hasPodRange() bool {
	return len(e.vpa.Recommendations) > 0 && e.ranges.pod.Min.Or(e.ranges.pod.Max) != snapshot.Amounts{}
}

// withStandIn is a container's recommendation. Under a range for pods, its requests stand in for a missing one, and get scaled too.
func (e *Exam) withStandIn(pod *snapshot.Pod, c snapshot.Container) (snapshot.Recommendation, bool) {
	r, found := e.recommendation(c)
	if found || c.Init || c.Unobserved || !e.hasPodRange() {
		return r, found
	}
	requests := e.Defaulted(pod, c).Requests
	return snapshot.Recommendation{Target: requests}, requests != snapshot.Amounts{}
}

// podRangeFactor is the factor by which VPA scales all containers of a pod into a LimitRange for pods.
func (e *Exam) podRangeFactor(pod *snapshot.Pod, name corev1.ResourceName, of bound) (factor ratio, scaled bool) {
	if !e.hasPodRange() {
		return factor, false
	}
	var sum size
	for _, c := range pod.Spec.Containers {
		r, _ := e.withStandIn(pod, c)
		request := amount(of(r), name)
		sum = sum.plus(size{request, limitFor(request, e.present(pod, c, name), 0)})
	}
	switch least, most := amount(e.ranges.pod.Min, name), amount(e.ranges.pod.Max, name); {
	case sum.limit == 0:
	case sum.request < least:
		return ratio{least, sum.request, name == cpu && !e.before(snapshot.AdmissionController, "1.7")}, true
	case most > 0 && sum.limit > most:
		return ratio{numerator: most, denominator: sum.limit}, true
	case sum.limit < least:
		return ratio{numerator: least, denominator: sum.limit}, true
	}
	return factor, false
}

// crashesOn names a container without a recommendation on which VPA panics while it scales a pod into a LimitRange for pods.
// Its stand-in has no bounds to scale, and without requests there is not even a stand-in.
func (e *Exam) crashesOn(pod *snapshot.Pod) string {
	if !e.hasPodRange() {
		return ""
	}
	scales := func(test func(ratio) bool, bounds ...bound) bool {
		return slices.ContainsFunc(bounds, func(of bound) bool {
			return slices.ContainsFunc(resources, func(name corev1.ResourceName) bool {
				factor, scaled := e.podRangeFactor(pod, name, of)
				return scaled && test(factor)
			})
		})
	}
	for _, c := range pod.Spec.Containers {
		if _, recommended := e.recommendation(c); recommended || c.Init || c.Unobserved {
			continue
		}
		_, standsIn := e.withStandIn(pod, c)
		if standsIn && scales(func(ratio) bool { return true }, lowerOf, upperOf) ||
			!standsIn && scales(func(r ratio) bool { return r.numerator < r.denominator }, lowerOf, targetOf, upperOf) {
			return c.Name
		}
	}
	return ""
}

func (e *Exam) survivesPodRange() bool {
	if !e.hasPodRange() {
		return true
	}
	for _, pod := range e.pods {
		if container := cmp.Or(e.crashesOn(pod), e.crashesOn(asRunning(pod))); container != "" {
			e.report(addon.LimitRangeConflict, addon.Error,
				fmt.Sprintf("VPA must scale the pods into a LimitRange of the type Pod, and panics on %s, which has no recommendation. "+
					"New pods keep their old requests, and the updater crashes, for every VPA.", container),
				"Let the VPA manage that container, pinned by minAllowed and maxAllowed if need be, or use a LimitRange of the type Container:\n"+
					finding.Kubectl("edit", e.vpa.Key))
			return false
		}
	}
	return true
}

// withinLimitRanges checks a new pod as the API server does, once VPA has resized it.
func (e *Exam) withinLimitRanges() bool {
	for _, limitRange := range e.LimitRanges[e.vpa.Namespace] {
		for _, limit := range limitRange.Limits {
			if why := cmp.Or(e.violation(limit, cpu), e.violation(limit, memory)); why != "" {
				e.report(addon.LimitRangeConflict, addon.Error,
					fmt.Sprintf("The LimitRange %s refuses a resized pod, so an evicted one does not come back: %s.", limitRange.Name, why),
					"VPA puts its own policy above the LimitRange. Bring minAllowed, maxAllowed and controlledValues within it, or widen it:\n"+
						finding.Kubectl("edit", e.vpa.Key))
				return false
			}
		}
	}
	return true
}

func (e *Exam) violation(limit snapshot.Limit, name corev1.ResourceName) string {
	pod := e.pods[0]
	if limit.Type == corev1.LimitTypePod {
		if then := total(pod, name, e.admitted); then != total(pod, name, e.present) {
			return breach(limit, name, "the pod", then)
		}
		return ""
	}
	for _, c := range pod.Spec.Containers {
		then := e.admitted(pod, c, name)
		if limit.Type != corev1.LimitTypeContainer || then == e.present(pod, c, name) && !e.controls(c, name) {
			continue
		}
		if why := breach(limit, name, c.Name, then); why != "" {
			return why
		}
	}
	return ""
}

// breach says how the size of a container or a pod breaks one item of a LimitRange, or returns "".
func breach(limit snapshot.Limit, name corev1.ResourceName, subject string, s size) string {
	least, most, maxRatio := amount(limit.Min, name), amount(limit.Max, name), limit.MaxRatio[name]
	show := func(value int64) string { return snapshot.Format(name, value) }
	switch {
	case most > 0 && s.request > most:
		return fmt.Sprintf("%s gets a %s request of %s, above the maximum of %s", subject, name, show(s.request), show(most))
	case most > 0 && s.limit > most:
		return fmt.Sprintf("%s gets a %s request of %s and so a limit of %s, above the maximum of %s",
			subject, name, show(s.request), show(s.limit), show(most))
	case s.request < least:
		return fmt.Sprintf("%s gets a %s request of %s, below the minimum of %s", subject, name, show(s.request), show(least))
	case s.limit > 0 && s.limit < least:
		return fmt.Sprintf("%s gets a %s limit of %s, below the minimum of %s", subject, name, show(s.limit), show(least))
	case maxRatio > 0 && s.request > 0 && float64(s.limit)/float64(s.request) > maxRatio:
		return fmt.Sprintf("%s has a %s limit of %s with a request of %s, above the ratio of %g",
			subject, name, show(s.limit), show(s.request), maxRatio)
	}
	return ""
}
