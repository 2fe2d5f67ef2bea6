package rightsize

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Advise reports on the workloads of a scope. It takes time in proportion to the snapshot.
func Advise(s *snapshot.Snapshot, o Options) *Report {
	// A snapshot of one namespace also holds the Deployments of the others, without their VPAs.
	o.Namespace = cmp.Or(o.Namespace, s.Namespace)
	a := &adviser{
		Options: o, snapshot: s, scalers: s.Scalers(), limitRanges: s.LimitRanges.ByNamespace(),
		checkpoints: indexCheckpoints(s), kills: countKills(s), floors: floorsOf(s),
	}
	r := &Report{Taken: s.Now()}
	for _, w := range doctor.Workloads(s, o.Namespace) {
		// A pod without a controller has no template to change, and no VPA can serve it.
		if w.Kind != snapshot.KindPod && o.Has(w.Namespace, w.Labels) {
			r.Workloads = append(r.Workloads, a.workload(w))
		}
	}
	r.sort(o.Prices)
	r.sumUp(o.Prices)
	r.Findings = a.findings(r.Workloads)
	for _, kind := range inputs {
		if why := o.Lacks(s, kind); why != "" {
			r.Unread = append(r.Unread, why)
		}
	}
	return r
}

// inputs are the kinds without which a report lacks workloads, or gives other advice.
var inputs = []snapshot.Kind{
	snapshot.KindVPA, snapshot.KindCheckpoint, snapshot.KindHPA, snapshot.KindPod, snapshot.KindLimitRange,
	snapshot.KindDeployment, snapshot.KindReplicaSet, snapshot.KindStatefulSet, snapshot.KindDaemonSet, snapshot.KindJob, snapshot.KindCronJob,
}

// Count is the number of workloads with a verdict.
func (r *Report) Count(verdict Verdict) (count int) {
	for i := range r.Workloads {
		if r.Workloads[i].Verdict == verdict {
			count++
		}
	}
	return count
}

// adviser is a snapshot with the indexes that the advice for each workload needs.
type adviser struct {
	Options
	snapshot    *snapshot.Snapshot
	scalers     snapshot.Scalers
	limitRanges map[string][]*snapshot.LimitRange
	checkpoints map[containerOfVPA]*snapshot.Checkpoint
	kills       map[containerOfOwner]int
	// floors are by the recommender's name.
	floors map[string]Amounts
}

func (a *adviser) workload(source *doctor.Workload) Workload {
	z := &sizing{adviser: a, source: source, vpa: source.VPA()}
	z.pod, z.template = a.present(source)
	w := Workload{Object: source.Ref(), Source: source, Replicas: source.Replicas, Release: source.Release}
	if z.vpa != nil {
		z.history = a.historyOf(z.vpa, z.pod)
		// VPA's own default is to act.
		w.VPA, w.Mode = z.vpa.Name, cmp.Or(z.vpa.Mode, "Recreate")
	}
	w.HistoryDays, w.Confidence = z.history.days(), z.history.confidence()
	for _, c := range z.pod.Containers {
		w.Containers = append(w.Containers, z.container(c))
	}
	noteLostGuarantee(w.Containers)
	w.Verdict = verdictOf(&w)
	w.Requested, w.Total = sumsOf(z.pod, w.Containers, w.Replicas)
	w.FreedPerMonth = a.Prices.freed(w.Total)
	return w
}

func verdictOf(w *Workload) Verdict {
	gravest := slices.Index(Verdicts, Unmeasured)
	if w.VPA == "" {
		gravest = slices.Index(Verdicts, Unobserved)
	}
	for i := range w.Containers {
		for _, name := range Resources {
			if verdict, has := w.Containers[i].verdict(name); has {
				gravest = min(gravest, slices.Index(Verdicts, verdict))
			}
		}
	}
	return Verdicts[gravest]
}

// verdict judges one resource. There is none without a target.
func (c *Container) verdict(name Resource) (Verdict, bool) {
	advice, advised := c.Advice[name]
	switch reason := c.Withheld[name].Reason; {
	case c.Noted(name, Killed):
		return OOMKilled, true
	case advised && advice < c.Requests[name]:
		return Oversized, true
	case advised && c.Requests[name] > 0 && c.Noted(name, Floor) && !c.Noted(name, Capped):
		return AtFloor, true
	case advised:
		return Short, true
	case reason.Objects():
		return Held, true
	default:
		return Fits, reason == CloseEnough
	}
}

// Noted reports whether a resource has a kind of note.
func (c *Container) Noted(name Resource, code NoteCode) bool {
	return slices.ContainsFunc(c.Notes, func(n Note) bool { return n.Resource == name && n.Code == code })
}

// NotesOn lists the messages of the notes on a resource.
func (c *Container) NotesOn(name Resource) (messages []string) {
	for _, note := range c.Notes {
		if note.Resource == name {
			messages = append(messages, note.Message)
		}
	}
	return messages
}

// OffBy is the largest advised change, as a percentage of its request. Where there is no request, it is infinite.
// A rise to the recommender's floor does not count.
func (w *Workload) OffBy() float64 {
	var most float64
	for i := range w.Containers {
		c := &w.Containers[i]
		for name, advice := range c.Advice {
			if verdict, _ := c.verdict(name); verdict != AtFloor {
				most = max(most, 100*math.Abs(float64(advice-c.Requests[name]))/float64(c.Requests[name]))
			}
		}
	}
	return most
}

// usualNode weighs CPU against memory where the user gives no prices: most nodes have 4 GiB for each core.
var usualNode = Prices{CPU: 4, Memory: 1}

func (r *Report) sort(prices *Prices) {
	weights := cmp.Or(prices, &usualNode)
	weight := func(w *Workload) float64 {
		switch w.Verdict {
		case OOMKilled, Short:
			return weights.worth(Sum{max(w.Total.CPUMillis, 0), max(w.Total.MemoryBytes, 0)})
		case Oversized:
			return -weights.worth(w.Total)
		default:
			return weights.worth(w.Requested)
		}
	}
	slices.SortFunc(r.Workloads, func(a, b Workload) int {
		return cmp.Or(
			slices.Index(Verdicts, a.Verdict)-slices.Index(Verdicts, b.Verdict),
			cmp.Compare(weight(&b), weight(&a)),
			a.Source.Compare(b.Source.Key),
		)
	})
}

func (r *Report) sumUp(prices *Prices) {
	namespaces := map[string]Namespace{}
	for i := range r.Workloads {
		w := &r.Workloads[i]
		n := namespaces[w.Object.Namespace]
		n.Workloads++
		n.Requested, n.Total = n.Requested.Plus(w.Requested), n.Total.Plus(w.Total)
		namespaces[w.Object.Namespace] = n
	}
	for _, name := range slices.Sorted(maps.Keys(namespaces)) {
		n := namespaces[name]
		n.Name, n.FreedPerMonth = name, prices.freed(n.Total)
		r.Namespaces = append(r.Namespaces, n)
		r.Requested, r.Total = r.Requested.Plus(n.Requested), r.Total.Plus(n.Total)
	}
	r.FreedPerMonth = prices.freed(r.Total)
}

// findings are those of doctor that put a number in doubt, or explain why one is missing.
func (a *adviser) findings(workloads []Workload) []addon.Finding {
	reported := map[addon.ObjectRef]bool{}
	for i := range workloads {
		for _, vpa := range workloads[i].Source.VPAs {
			reported[vpa.Ref()] = true
		}
	}
	return slices.DeleteFunc(doctor.Examine(a.snapshot, a.Namespace).Findings, func(f addon.Finding) bool {
		switch f.Object.Kind {
		case snapshot.KindHPA.Name(), snapshot.KindScaledObject.Name():
			return true
		case snapshot.KindVPA.Name():
			if a.Selector != nil && !reported[f.Object] {
				return true
			}
		}
		return f.Severity == addon.Info
	})
}
