package vpa

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/phrase"
)

// Action is what the updater does with a pod.
type Action string

// The actions.
const (
	// Stay is for a pod that the updater does not want to resize.
	Stay    Action = "Stay"
	InPlace Action = "InPlace"
	Evict   Action = "Evict"
	// Blocked is for a pod that is due, and that something holds back.
	Blocked Action = "Blocked"
)

// Fate is what the updater does with one pod, and why. It may take several rounds to reach all pods.
type Fate struct {
	Pod    *snapshot.Pod
	Action Action
	Why    string

	// heldByUpdater is set when the updater's own limit on disruptions blocks the pod.
	heldByUpdater bool
}

// Fates foresees what the updater does with each pod that the VPA reaches. Manifests have none.
func (e *Exam) Fates() []Fate {
	if len(e.pods) == 0 || owner.IsTemplate(e.pods[0]) {
		return nil
	}
	groups := e.groups()
	fates := make([]Fate, len(e.pods))
	for i, pod := range e.pods {
		fates[i] = e.fate(pod, groups[controllerOf(pod)])
		fates[i].Pod = pod
	}
	return fates
}

func blocked(why string) Fate { return Fate{Action: Blocked, Why: why} }

func (e *Exam) fate(pod *snapshot.Pod, g *group) Fate {
	need := e.need(pod)
	required, _ := e.requiredReplicas()
	switch {
	case !e.vpa.Updates():
		return Fate{Action: Stay, Why: "the mode " + e.Mode() + " leaves running pods alone"}
	case len(e.vpa.Recommendations) == 0:
		return Fate{Action: Stay, Why: "there is no recommendation yet"}
	case e.crashesOn(asRunning(pod)) != "":
		return blocked("the updater crashes on this pod")
	case !need.due:
		return Fate{Action: Stay, Why: need.why}
	case pod.Unscheduled():
		return blocked("the updater does not see a pod without a node")
	case e.updaterIdle != "":
		return blocked(e.updaterIdle)
	case !e.meetsRequirements(pod):
		return blocked("the change does not go in the direction that evictionRequirements ask for")
	case g.seen < required && !e.skipsBudget():
		return blocked(g.tooFew(required))
	case g.uncounted != "":
		return Fate{Action: Blocked, Why: g.uncounted, heldByUpdater: true}
	case e.inPlace():
		return e.resizeFate(pod, g, need.why)
	}
	return e.evictionFate(pod, g, need.why)
}

func (e *Exam) resizeFate(pod *snapshot.Pod, g *group, why string) Fate {
	refused := e.resizeRefused(pod).why
	if e.rights.lacksResize {
		refused = mayNotResize
	}
	restarts := slices.ContainsFunc(pod.Spec.Containers, func(c snapshot.Container) bool { return !c.Init && len(c.RestartsFor) > 0 })
	switch {
	case e.vpa.Mode == modeInPlace && refused != "":
		return blocked(refused)
	case e.vpa.Mode == modeInPlace:
	case pod.Phase == corev1.PodPending:
		return blocked("the updater resizes a pod in place only once it runs")
	case !g.maySpareOne() && (restarts || !e.skipsBudget()):
		return g.cannotSpare()
	case refused != "":
		return e.evictionFate(pod, g, refused)
	}
	return Fate{Action: InPlace, Why: why}
}

func (e *Exam) evictionFate(pod *snapshot.Pod, g *group, why string) Fate {
	required, _ := e.requiredReplicas()
	refused := e.budgetRefusal(pod)
	switch {
	case e.rights.lacksEviction:
		return blocked("the updater may not create pods/eviction")
	case pod.Phase == corev1.PodPending:
		// Neither the updater nor the API server protects a pod that has not started.
	case g.seen < required:
		return blocked(g.tooFew(required))
	case !g.maySpareOne():
		return g.cannotSpare()
	case refused.why != "":
		return blocked(refused.why)
	}
	return Fate{Action: Evict, Why: why}
}

// group is the pods of one direct owner, as the updater counts them. It sees no pod without a node.
type group struct {
	owner         snapshot.Reference
	seen, running int
	// wanted is zero for a custom resource, and spare is the number that the updater takes down at once.
	wanted, spare int
	// uncounted says why the updater finds no count, and so leaves the group alone.
	uncounted string
}

func controllerOf(pod *snapshot.Pod) snapshot.Reference {
	return ptr.Deref(pod.Owner, snapshot.Reference{})
}

func (e *Exam) groups() map[snapshot.Reference]*group {
	groups := map[snapshot.Reference]*group{}
	for _, pod := range e.pods {
		controller := controllerOf(pod)
		g := cmp.Or(groups[controller], &group{owner: controller})
		groups[controller] = g
		if !pod.Unscheduled() {
			g.seen++
		}
		if pod.Phase != corev1.PodPending {
			g.running++
		}
	}
	for _, g := range groups {
		if w := e.Resolve(e.vpa.Namespace, g.owner).Workload; w != nil {
			e.count(g, w)
		}
		g.spare = int(float64(g.wanted) * e.numberFlag("eviction-tolerance", 0.5))
	}
	return groups
}

func (e *Exam) count(g *group, w *snapshot.Workload) {
	// A dump may hold only some of the pods.
	if missing := int(w.ReadyPods) - g.running; missing > 0 && !e.Snapshot.Live {
		g.seen, g.running = g.seen+missing, g.running+missing
	}
	switch {
	case w.Replicas != nil:
		g.wanted = int(*w.Replicas)
	case w.Kind != snapshot.KindDaemonSet || w.Pods == 0:
		g.wanted = g.seen
	case !e.before(snapshot.Updater, "1.7"):
		g.wanted = int(w.Pods)
	case w.ReadyPods > 0:
		g.wanted = int(w.ReadyPods)
	default:
		g.uncounted = "before VPA 1.7, the updater leaves a DaemonSet alone while none of its pods is ready"
	}
}

func (g *group) maySpareOne() bool {
	return g.running > g.wanted-g.spare || g.running == g.wanted && g.spare == 0
}

func (g *group) cannotSpare() Fate {
	why := fmt.Sprintf("only %d of the %d pods of %s run, so by its --eviction-tolerance the updater spares none",
		g.running, g.wanted, g.owner)
	return Fate{Action: Blocked, Why: why, heldByUpdater: true}
}

func (g *group) tooFew(required int) string {
	return fmt.Sprintf("%s has %s, and the updater needs %d", g.owner, phrase.Count(g.seen, "pod"), required)
}
