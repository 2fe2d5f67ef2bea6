package vpa

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"addonctl.dev/addonctl/doctor/snapshot"
)

const requestsOnly = "RequestsOnly"

// size is a request and a limit of one resource. Zero is not set.
type size struct{ request, limit int64 }

func (s size) plus(other size) size { return size{s.request + other.request, s.limit + other.limit} }

// sizer gives the size of a container at some stage.
type sizer func(*snapshot.Pod, snapshot.Container, corev1.ResourceName) size

// bound picks one of the amounts of a recommendation.
type bound func(snapshot.Recommendation) snapshot.Amounts

func targetOf(r snapshot.Recommendation) snapshot.Amounts { return r.Target }
func lowerOf(r snapshot.Recommendation) snapshot.Amounts  { return r.Lower }
func upperOf(r snapshot.Recommendation) snapshot.Amounts  { return r.Upper }

// recommendation is the one for a container, without the resources that its policy leaves alone.
func (e *Exam) recommendation(c snapshot.Container) (r snapshot.Recommendation, found bool) {
	i := slices.IndexFunc(e.vpa.Recommendations, func(r snapshot.Recommendation) bool { return r.Container == c.Name })
	if i < 0 || !e.manages(c) {
		return r, false
	}
	r = e.vpa.Recommendations[i]
	setsCPU, setsMemory := e.controls(c, cpu), e.controls(c, memory)
	for _, amounts := range []*snapshot.Amounts{&r.Target, &r.Lower, &r.Upper, &r.Uncapped} {
		if !setsCPU {
			amounts.CPU = nil
		}
		if !setsMemory {
			amounts.Memory = nil
		}
	}
	return r, true
}

// present is the size that a container has now.
func (e *Exam) present(pod *snapshot.Pod, c snapshot.Container, name corev1.ResourceName) size {
	c = e.Defaulted(pod, c)
	return size{amount(c.Requests, name), amount(c.Limits, name)}
}

// advised is an amount of the recommendation, once the LimitRanges, the policy and the container's limit have bounded it.
func (e *Exam) advised(pod *snapshot.Pod, c snapshot.Container, name corev1.ResourceName, of bound) (int64, bool) {
	r, listed := e.withStandIn(pod, c)
	wanted, found := of(r).Get(name)
	if factor, scaled := e.podRangeFactor(pod, name, of); scaled && listed {
		wanted, found = factor.times(wanted), true
	}
	if !found {
		return 0, false
	}
	return e.capped(pod, c, name, wanted), true
}

// resized is the size that VPA gives a container. Without a recommendation, only the policy's bounds move it.
func (e *Exam) resized(pod *snapshot.Pod, c snapshot.Container, name corev1.ResourceName) size {
	now := e.present(pod, c, name)
	request, found := e.advised(pod, c, name, targetOf)
	if !found && !e.controls(c, name) {
		return now
	} else if !found {
		request = e.capped(pod, c, name, now.request)
	}
	if e.vpa.Policy(c.Name).Values == requestsOnly {
		return size{request, now.limit}
	}
	return size{request, cmp.Or(limitFor(request, now, amount(e.ranges.container.Default, name)), now.limit)}
}

// limitFor is the limit that keeps its ratio to the request. It is zero where VPA leaves the limit alone.
func limitFor(request int64, now size, defaultLimit int64) int64 {
	limit := cmp.Or(now.limit, defaultLimit)
	if limit > 0 && now.request == 0 {
		return request
	}
	return ratio{numerator: limit, denominator: now.request}.times(request)
}

// admitted is the size that the admission controller gives a container of a new pod: resized, and then boosted.
func (e *Exam) admitted(pod *snapshot.Pod, c snapshot.Container, name corev1.ResourceName) size {
	resized, policy := e.resized(pod, c, name), e.vpa.Policy(c.Name)
	boost := cmp.Or(policy.Boost, e.vpa.Boost)
	if boost == nil || name != cpu || !e.manages(c) {
		return resized
	}
	request := resized.request*max(boost.Factor, 1) + boost.Extra
	if most := quantityFlag(e.flag(snapshot.AdmissionController, "max-allowed-cpu-boost"), cpu); most > 0 {
		request = min(request, most)
	}
	now := e.present(pod, c, name)
	if policy.Values != requestsOnly {
		return size{request, cmp.Or(limitFor(request, now, 0), resized.limit)}
	}
	if limit, set := e.Defaulted(pod, c).Limits.Get(name); set && request > limit {
		// VPA stays just below the limit, so that the end of the boost keeps the QoS class.
		request = max(limit-1, min(limit, 1))
	}
	return size{request, resized.limit}
}

// capped bounds an amount as VPA does: by the LimitRanges first, then by the policy, which therefore can break them.
func (e *Exam) capped(pod *snapshot.Pod, c snapshot.Container, name corev1.ResourceName, wanted int64) int64 {
	least, most := e.requestRange(e.present(pod, c, name), name)
	policy := e.vpa.Policy(c.Name)
	wanted = clamp(clamp(wanted, least, most), amount(policy.Min, name), amount(policy.Max, name))
	if limit, set := e.Defaulted(pod, c).Limits.Get(name); set && policy.Values == requestsOnly {
		wanted = min(wanted, limit)
	}
	return wanted
}

// clamp takes a maximum of zero for none.
func clamp(value, least, most int64) int64 {
	return min(max(value, least), cmp.Or(most, math.MaxInt64))
}

// ratio scales amounts in whole numbers, as VPA does. The product of two amounts of memory does not fit 64 bits.
type ratio struct {
	numerator, denominator int64
	roundsUp               bool
}

// times is zero if any of the three numbers is not set.
func (r ratio) times(value int64) int64 {
	if value <= 0 || r.numerator <= 0 || r.denominator <= 0 {
		return 0
	}
	high, low := bits.Mul64(uint64(value), uint64(r.numerator))
	if high >= uint64(r.denominator) {
		return math.MaxInt64
	}
	quotient, remainder := bits.Div64(high, low, uint64(r.denominator))
	if r.roundsUp && remainder > 0 {
		quotient++
	}
	return int64(min(quotient, math.MaxInt64))
}

// quantityFlag is the amount that a flag gives, or zero.
func quantityFlag(text string, name corev1.ResourceName) int64 {
	quantity, _ := resource.ParseQuantity(text)
	if name == cpu {
		return quantity.MilliValue()
	}
	return quantity.Value()
}

// ofContainers is the size of a pod's containers together.
func ofContainers(pod *snapshot.Pod, name corev1.ResourceName, of sizer) size {
	return size{
		pod.Spec.Total(func(c snapshot.Container) int64 { return of(pod, c, name).request }),
		pod.Spec.Total(func(c snapshot.Container) int64 { return of(pod, c, name).limit }),
	}
}

// total is the size of a pod as the scheduler and quotas count it. What the pod sets as a whole comes first.
func total(pod *snapshot.Pod, name corev1.ResourceName, of sizer) size {
	sum := ofContainers(pod, name, of)
	return size{cmp.Or(amount(pod.Spec.Requests, name), sum.request), cmp.Or(amount(pod.Spec.Limits, name), sum.limit)}
}
