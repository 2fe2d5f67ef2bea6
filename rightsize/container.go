package rightsize

import (
	"fmt"
	"maps"
	"slices"

	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/phrase"
)

// sizing is the work on one workload.
type sizing struct {
	*adviser
	source *doctor.Workload
	// vpa is nil for a workload without one.
	vpa           *snapshot.VPA
	pod, template snapshot.PodSpec
	history       history
}

func (z *sizing) container(spec snapshot.Container) Container {
	c := Container{
		Name: spec.Name, Init: spec.Init && !spec.Sidecar, Requests: amountsOf(spec.Requests), Limits: amountsOf(spec.Limits),
		Target: Amounts{}, Advice: Amounts{}, Withheld: map[Resource]Withheld{}, Barred: map[Resource]string{},
	}
	for _, written := range z.template.Containers {
		if requests := amountsOf(written.Requests); written.Name == c.Name && !maps.Equal(requests, c.Requests) {
			c.Template = requests
		}
	}
	z.noteKills(&c)
	for _, name := range Resources {
		if bar, barred := z.bar(c.Name, name); barred && !c.Init {
			c.Barred[name] = bar.Message
		}
		if why := z.whyNoTarget(spec, name); why != "" {
			c.Withheld[name] = Withheld{NoTarget, why}
			continue
		}
		c.Target[name], _ = z.recommendation(c.Name).Target.Get(name)
		z.advise(&c, name)
	}
	return c
}

func (z *sizing) recommendation(container string) snapshot.Recommendation {
	for _, r := range z.vpa.Recommendations {
		if r.Container == container {
			return r
		}
	}
	return snapshot.Recommendation{}
}

// whyNoTarget is empty if there is a target to follow.
func (z *sizing) whyNoTarget(c snapshot.Container, name Resource) string {
	if z.vpa == nil {
		return z.whyNoVPA()
	}
	policy := z.vpa.Policy(c.Name)
	target, _ := z.recommendation(c.Name).Target.Get(name)
	switch {
	case c.Init && !c.Sidecar:
		return "VPA does not size init containers"
	case policy.Mode == "Off" || policy.Resources != nil && !slices.Contains(*policy.Resources, name):
		return "the VPA's container policy leaves it out"
	case target > 0:
		return ""
	case c.Sidecar:
		return "VPA does not size a sidecar that is an init container"
	default:
		return "the VPA has no recommendation for it"
	}
}

func (z *sizing) whyNoVPA() string {
	switch {
	case z.source.Obstacle != nil:
		return "no VPA can work: " + z.source.Obstacle.Message
	case len(z.source.VPAs) > 0:
		return fmt.Sprintf("the VPA %s must target %s", z.source.VPAs[0].Name, z.source.Target)
	default:
		return "the workload has no VPA"
	}
}

// advise gives a resource that has a target its advice, or the reason for none.
func (z *sizing) advise(c *Container, name Resource) {
	z.noteOrigin(c, name)
	wanted := z.withinLimitRanges(c, name, c.Target[name])
	advice, request := z.rounded(c, name, wanted), c.Requests[name]
	if near(wanted, request) || near(advice, request) || wanted < request && advice > request {
		c.Withheld[name] = Withheld{CloseEnough, "the change would be under 10%"}
		return
	}
	if objection, objects := z.objection(c, name, advice < request); objects {
		c.Withheld[name] = objection
		return
	}
	c.Advice[name] = advice
	if limit := c.Limits[name]; limit > 0 && advice > limit {
		c.note(name, AboveLimit, "%s is above the limit of %s, which must rise with it", Quantity(name, advice), Quantity(name, limit))
	}
}

// near reports whether an amount is less than 10% off a request.
func near(amount, request int64) bool { return 10*max(amount-request, request-amount) < request }

// steps are the multiples to which advice is rounded up.
var steps = Amounts{CPU: 5, Memory: mebibyte}

// rounded never crosses a ceiling that the amount itself keeps to.
func (z *sizing) rounded(c *Container, name Resource, amount int64) int64 {
	step := steps[name]
	rounded := (amount + step - 1) / step * step
	allowed, _ := z.vpa.Policy(c.Name).Max.Get(name)
	for _, ceiling := range []int64{c.Limits[name], allowed} {
		if ceiling >= amount {
			rounded = min(rounded, ceiling)
		}
	}
	return rounded
}

func (z *sizing) objection(c *Container, name Resource, reduces bool) (Withheld, bool) {
	switch bar, barred := z.bar(c.Name, name); {
	case barred:
		return bar, true
	case reduces && c.Noted(name, Killed):
		return Withheld{RecentOOM, "the container was OOM-killed, so it is not given less memory"}, true
	case reduces && z.history.length < z.MinHistory:
		return Withheld{ShortHistory, z.history.lacking(z.MinHistory)}, true
	default:
		return Withheld{}, false
	}
}

// bar is an objection to a change in either direction.
func (z *sizing) bar(container string, name Resource) (Withheld, bool) {
	if scaled := z.whyScaled(container, name); scaled != "" {
		return Withheld{Autoscaled, scaled}, true
	}
	_, podLevel := z.pod.Requests.Get(name)
	return Withheld{PodLevel, "the pod-level resources set what is reserved, and VPA does not size them"}, podLevel
}

// whyScaled is empty unless the number of replicas follows the request.
func (z *sizing) whyScaled(container string, name Resource) string {
	for _, owner := range z.source.Owners {
		for _, scaler := range z.scalers.Of(owner) {
			divides := slices.ContainsFunc(scaler.Metrics, func(m snapshot.Metric) bool {
				return m.Utilization && m.Name == string(name) && (m.Container == "" || m.Container == container)
			})
			if divides {
				return fmt.Sprintf("the %s %s scales on %s utilisation, so another request would change the replicas",
					scaler.ShortKind(), scaler.Name, name)
			}
		}
	}
	// KEDA scales through an HPA, so the HPAs are enough to tell.
	if why := z.Lacks(z.snapshot, snapshot.KindHPA); why != "" {
		return "an HPA may scale on its utilisation, and " + why
	}
	return ""
}

// remembered is how long the recommender keeps a peak of memory.
const remembered = 8 * day

type containerOfOwner struct {
	owner     snapshot.Key
	container string
}

// countKills counts the pods in which a container has lately run out of memory. Those that have ended, as a Job's do, count too.
func countKills(s *snapshot.Snapshot) map[containerOfOwner]int {
	kills := map[containerOfOwner]int{}
	for _, pod := range s.Pods {
		for _, kill := range pod.OOMKills {
			if pod.Owner != nil && (kill.At.IsZero() || s.Now().Sub(kill.At) < remembered) {
				kills[containerOfOwner{pod.Owner.Key(pod.Namespace), kill.Container}]++
			}
		}
	}
	return kills
}

func (z *sizing) noteKills(c *Container) {
	pods := 0
	for _, owner := range z.source.Owners {
		pods += z.kills[containerOfOwner{owner, c.Name}]
	}
	switch limit := c.Limits[Memory]; {
	case pods > 0 && limit > 0:
		c.note(Memory, Killed, "OOM-killed in %s with a limit of %s; a higher request does not raise the limit",
			phrase.Count(pods, "pod"), Quantity(Memory, limit))
	case pods > 0:
		c.note(Memory, Killed, "OOM-killed in %s without a limit, so the node ran out of memory", phrase.Count(pods, "pod"))
	}
}

func (c *Container) note(name Resource, code NoteCode, format string, args ...any) {
	c.Notes = append(c.Notes, Note{Resource: name, Code: code, Message: fmt.Sprintf(format, args...)})
}
