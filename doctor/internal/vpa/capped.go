package vpa

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// farBelow is the share of the need under which a request is too low. The need includes the recommender's margin of 15%.
const farBelow = 0.75

// caps reports the first request that something holds far below what the recommender has measured.
func (e *Exam) caps() {
	if len(e.vpa.Recommendations) == 0 {
		e.Skip("a VPA has no recommendation", addon.RecommendationCapped)
		return
	}
	pod := e.pods[0]
	// Memory comes first, since too little of it kills a container.
	for _, name := range []corev1.ResourceName{memory, cpu} {
		for _, c := range pod.Spec.Containers {
			if e.reportCap(pod, c, name) {
				return
			}
		}
	}
}

func (e *Exam) reportCap(pod *snapshot.Pod, c snapshot.Container, name corev1.ResourceName) bool {
	r, _ := e.recommendation(c)
	need, request := amount(r.Uncapped.Or(r.Target), name), e.resized(pod, c, name).request
	if request >= need {
		return false
	}
	killed := name == memory && slices.ContainsFunc(e.pods, func(pod *snapshot.Pod) bool {
		return slices.ContainsFunc(pod.OOMKills, func(kill snapshot.OOMKill) bool { return kill.Container == c.Name })
	})
	if !killed && (float64(request) >= farBelow*float64(need) || need <= e.floor(name)) {
		return false
	}
	var causes, remedies []string
	for _, o := range e.holders(pod, c, name, need) {
		causes, remedies = append(causes, o.why), append(remedies, o.remedy)
	}
	if len(causes) == 0 {
		// The recommender has yet to see a policy that was just raised.
		return false
	}
	message := fmt.Sprintf("%s needs %s of %s, but its request is held at %s by %s.",
		c.Name, snapshot.Format(name, need), name, snapshot.Format(name, request), finding.List(causes))
	if killed {
		message += " It has run out of memory."
	}
	e.report(addon.RecommendationCapped, addon.Warning, message, steps(remedies...))
	return true
}

// floor is the least that the recommender advises for a container, however little that uses.
func (e *Exam) floor(name corev1.ResourceName) int64 {
	flag, least, unit := "pod-recommendation-min-cpu-millicores", 25.0, 1.0
	if name == memory {
		flag, least, unit = "pod-recommendation-min-memory-mb", 250, 1<<20
	}
	if set, err := strconv.ParseFloat(e.flag(snapshot.Recommender, flag), 64); err == nil {
		least = set
	}
	return int64(math.Ceil(least/float64(len(e.vpa.Recommendations))) * unit)
}

// holders lists all that keeps a request below the need, since lifting one would only uncover the next.
func (e *Exam) holders(pod *snapshot.Pod, c snapshot.Container, name corev1.ResourceName, need int64) (holders []obstacle) {
	policy, wanted := e.vpa.Policy(c.Name), snapshot.Format(name, need)
	holds := func(most int64) bool { return most > 0 && most < need }
	flag := "container-recommendation-max-allowed-" + string(name)
	r, _ := e.recommendation(c)
	// Without a maxAllowed, only that flag keeps the target below the uncapped one.
	hiddenFlag := len(e.Components.Of(snapshot.Recommender)) == 0 && holds(amount(r.Target, name))
	switch most, own := policy.Max.Get(name); {
	case holds(most):
		holders = append(holders, obstacle{
			fmt.Sprintf("maxAllowed in the policy for %q", policy.Container),
			"Raise maxAllowed, unless the cap is meant:\n" + e.setPolicy(c.Name, "maxAllowed/"+string(name), wanted),
		})
	case !own && (hiddenFlag || holds(quantityFlag(e.flag(snapshot.Recommender, flag), name))):
		holders = append(holders, obstacle{
			"the recommender's --" + flag,
			fmt.Sprintf("Give the container's policy a maxAllowed of %s or more, which comes before that flag:\n%s",
				wanted, finding.Kubectl("edit", e.vpa.Key)),
		})
	}
	if limit, set := e.Defaulted(pod, c).Limits.Get(name); set && limit < need && policy.Values == requestsOnly {
		remedy := "Raise the limit, or let VPA raise it with the request:\n" + e.setPolicy(c.Name, "controlledValues", "RequestsAndLimits")
		if limit == 0 {
			remedy = e.patchTemplate("Remove the limit of 0", podPatch{Containers: []containerPatch{withoutLimits(c.Name, name)}})
		}
		holders = append(holders, obstacle{"its limit, which RequestsOnly leaves alone", remedy})
	}
	return append(holders, e.holdingRanges(pod, c, name, need)...)
}

func (e *Exam) holdingRanges(pod *snapshot.Pod, c snapshot.Container, name corev1.ResourceName, need int64) (holders []obstacle) {
	now := e.present(pod, c, name)
	limit := max(need, limitFor(need, now, amount(e.ranges.container.Default, name)))
	factor, scaled := e.podRangeFactor(pod, name, targetOf)
	for _, limitRange := range e.LimitRanges[e.vpa.Namespace] {
		for _, item := range limitRange.Limits {
			most := amount(item.Max, name)
			holdsContainer := item.Type == corev1.LimitTypeContainer && most < limit
			holdsPod := item.Type == corev1.LimitTypePod && scaled && most < factor.denominator
			if most > 0 && (holdsContainer || holdsPod) {
				holders = append(holders, obstacle{
					fmt.Sprintf("the LimitRange %s, which allows a %s a limit of %s",
						limitRange.Name, strings.ToLower(string(item.Type)), snapshot.Format(name, most)),
					"VPA keeps the limit in proportion to the request. Bring the two closer together, or raise the maximum:\n" +
						finding.Kubectl("edit", limitRange.Key),
				})
			}
		}
	}
	return holders
}
