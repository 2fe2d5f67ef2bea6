package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/check"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/internal/vpa"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Workload is the topmost owner of some pods, as VPA's own walk finds it. A pod without a controller is its own workload.
type Workload struct {
	// Meta holds only the key if the snapshot lacks the object.
	snapshot.Meta
	// Target is the reference that a VPA must have to reach the pods.
	Target snapshot.Reference
	// Obstacle says why no VPA can work, and what would cure that. It is nil if one can.
	Obstacle *addon.Finding
	// Doubt says what the snapshot lacks to be sure of the target.
	Doubt string
	// Selector is the one by which VPA finds the pods. It is nil if there is none, or the snapshot cannot tell.
	Selector labels.Selector
	// Template is the pod template. For a custom resource it is that of a workload below it, and nil if there is none.
	Template *snapshot.PodSpec
	// Replicas is the number of pods that should run. For a Job or a CronJob it is the number that do.
	Replicas int
	// Pods are the active ones. Manifests have none.
	Pods []*snapshot.Pod
	// VPAs are those that aim at any owner of the pods, also at a wrong one.
	VPAs []*snapshot.VPA
	// Owners are the workload itself, the owners between it and its pods, and those above it that VPA cannot see.
	Owners []snapshot.Key

	link  owner.Link
	chain owner.Chain
}

// VPA returns the VPA that aims at the target, or nil. Among several, it is the one that VPA itself would apply.
func (w *Workload) VPA() *snapshot.VPA {
	aimed := slices.DeleteFunc(slices.Clone(w.VPAs), func(v *snapshot.VPA) bool {
		return v.Target.Kind != w.Target.Kind || v.Target.Name != w.Target.Name
	})
	if len(aimed) == 0 {
		return nil
	}
	return aimed[max(0, slices.IndexFunc(aimed, (*snapshot.VPA).Applies))]
}

// Workloads lists the workloads of a namespace, or of all if that is empty, in the order of their keys.
// It leaves out what will run no pod again: a finished Job, and an object that is being deleted.
func Workloads(s *snapshot.Snapshot, namespace string) []*Workload {
	c := &census{Context: check.NewContext(s, addon.Report{}), workloads: map[snapshot.Key]*Workload{}}
	for _, w := range s.Workloads.Sorted() {
		if namespace == "" || w.Namespace == namespace {
			c.addWorkload(w)
		}
	}
	for _, pod := range s.Pods.Sorted() {
		if pod.Active() && (namespace == "" || pod.Namespace == namespace) {
			c.addPod(pod)
		}
	}
	c.assignVPAs()
	workloads := slices.DeleteFunc(slices.Collect(maps.Values(c.workloads)), c.ended)
	slices.SortFunc(workloads, func(a, b *Workload) int { return a.Compare(b.Key) })
	for _, w := range workloads {
		w.Replicas = c.replicas(w)
		if w.link.State == owner.WellKnown || w.link.State == owner.Scalable {
			w.Selector = c.Selection(w.link).Selector
		}
		c.judge(w)
	}
	return workloads
}

// census groups the objects of a snapshot by their topmost owner.
type census struct {
	*check.Context
	workloads map[snapshot.Key]*Workload
	// checker is made when the first workload needs it.
	checker *vpa.Checker
}

func (c *census) addWorkload(built *snapshot.Workload) {
	w := c.workloadOf(built.Namespace, c.Walk(built.Namespace, owner.ReferenceTo(built)))
	if built.Key == w.Key || w.link.Workload == nil && (w.Template == nil || built.Pods > 0) {
		w.Template = &built.Template
	}
}

func (c *census) addPod(pod *snapshot.Pod) {
	chain := c.Of(pod)
	// The kubelet names its Node as the owner of a static pod.
	if len(chain.Links) == 0 || chain.Links[0].State == owner.Node {
		target := snapshot.Reference{APIVersion: "v1", Kind: "Pod", Name: pod.Name}
		c.workloads[pod.Key] = &Workload{
			Meta: pod.Meta, Target: target, Template: &pod.Spec, Pods: []*snapshot.Pod{pod}, Owners: []snapshot.Key{pod.Key},
		}
		return
	}
	w := c.workloadOf(pod.Namespace, chain)
	w.Pods = append(w.Pods, pod)
}

// workloadOf returns the workload at the top of a chain.
func (c *census) workloadOf(namespace string, chain owner.Chain) *Workload {
	top := topOf(chain)
	w := c.workloads[top.Key]
	if w == nil {
		w = &Workload{Meta: snapshot.Meta{Key: top.Key}, Target: top.Reference, link: top, chain: chain}
		switch {
		case top.Workload != nil:
			w.Meta, w.Target = top.Workload.Meta, owner.ReferenceTo(top.Workload)
		case top.Custom != nil:
			w.Meta = top.Custom.Meta
		}
		w.Namespace = namespace
		c.workloads[top.Key] = w
	}
	for _, link := range c.Beyond(chain).Links {
		// Only a neighbour is compared, since a CronJob may have thousands of Jobs. assignVPAs drops the other repeats.
		if len(w.Owners) == 0 || w.Owners[len(w.Owners)-1] != link.Key {
			w.Owners = append(w.Owners, link.Key)
		}
	}
	return w
}

// topOf is the target that VPA accepts for a chain, or else the link that would be it once the chain is mended.
func topOf(chain owner.Chain) owner.Link {
	top, _ := chain.Top()
	if end := chain.End(); top.Key == (snapshot.Key{}) || end.State == owner.ScaleFails {
		return end
	}
	return top
}

func (c *census) assignVPAs() {
	// VPA compares a target without its API group.
	type target struct{ namespace, kind, name string }
	aimed := map[target][]*snapshot.VPA{}
	for _, v := range c.Snapshot.VPAs {
		if v.Target != nil {
			reference, _ := c.Recase(*v.Target)
			id := target{v.Namespace, reference.Kind, reference.Name}
			aimed[id] = append(aimed[id], v)
		}
	}
	for _, w := range c.workloads {
		slices.SortFunc(w.Owners, snapshot.Key.Compare)
		w.Owners = slices.Compact(w.Owners)
		for _, key := range w.Owners {
			w.VPAs = append(w.VPAs, aimed[target{w.Namespace, key.Kind.Name(), key.Name}]...)
		}
		slices.SortFunc(w.VPAs, func(a, b *snapshot.VPA) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Name, b.Name)) })
		w.VPAs = slices.Compact(w.VPAs)
	}
}

func (c *census) ended(w *Workload) bool {
	finished := w.Kind == snapshot.KindJob && c.Observed && len(w.Pods) == 0 && len(w.VPAs) == 0 && w.link.Workload.Pods == 0
	return w.Deleting || finished
}

func (c *census) replicas(w *Workload) int {
	built := w.link.Workload
	switch {
	case built != nil && built.Replicas == nil && owner.HasScale(built):
		return 1
	case built != nil && built.Replicas != nil, w.link.Custom != nil && w.link.Custom.Replicas != nil:
		return w.link.Wanted()
	case built != nil && (len(w.Pods) == 0 || built.Kind == snapshot.KindDaemonSet):
		return max(int(built.Pods), len(w.Pods))
	}
	return len(w.Pods)
}

// obstacleCodes are the findings that no setting of a VPA can cure.
var obstacleCodes = []addon.Code{
	addon.TargetNotScalable, addon.OwnerChainBroken, addon.TargetSelectorEmpty, addon.ScaleAccessDenied, addon.NoPodsMatched,
}

// judge asks the checks what they would say of a VPA in the mode Off on the workload.
func (c *census) judge(w *Workload) {
	end := w.chain.End()
	switch {
	case w.Kind != snapshot.KindPod && (end.State == owner.Unknown || end.Guessed):
		w.Doubt = end.Why
		return
	case w.link.State == owner.Absent || w.link.State == owner.Unserved:
		w.Obstacle = &addon.Finding{
			Code: addon.OwnerChainBroken, Severity: addon.Error, Object: w.Ref(),
			Message: fmt.Sprintf("%s names %s as its controller, which does not exist.", owner.Name(w.Pods[0]), w.Target),
			Remedy:  "Restore that owner, or delete its pods if they are leftovers.",
		}
		return
	case end.State == owner.WellKnown && !w.chain.Cycle && len(w.Pods) > 0 && w.Selector != nil:
		// The common case needs no check: built-in owners all the way up, with pods of their own.
		return
	}
	if c.checker == nil {
		c.checker = vpa.New(c.Context)
	}
	c.Findings = nil
	trial := &snapshot.VPA{
		Meta:   snapshot.Meta{Key: snapshot.Key{Kind: snapshot.KindVPA, Namespace: w.Namespace, Name: w.Name}, Created: c.Snapshot.Now()},
		Target: &w.Target, HasUpdatePolicy: true, Mode: "Off",
	}
	c.checker.Check(trial)
	for _, f := range c.Findings {
		if f.Object != trial.Ref() || !slices.Contains(obstacleCodes, f.Code) {
			continue
		}
		f.Object = w.Ref()
		if f.Code == addon.OwnerChainBroken && c.selectsOnlyOthers(w) {
			f.Message, f.Remedy = "It runs no pod, and those with its labels belong to another workload. A VPA would learn only from them.", ""
		} else if f.Severity != addon.Error {
			continue
		}
		w.Obstacle = &f
		return
	}
}

// selectsOnlyOthers is true of the Deployment that a Rollout takes its template from.
func (c *census) selectsOnlyOthers(w *Workload) bool {
	return len(w.Pods) == 0 && w.Selector != nil && !w.chain.Fails() && c.HasPods(w.Namespace) &&
		slices.ContainsFunc(c.Select(w.Namespace, w.Selector), (*snapshot.Pod).Active)
}
