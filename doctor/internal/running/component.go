// Package running finds the programs of VPA and metrics-server in a snapshot, and follows the API server's path to them.
package running

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/gates"
)

// Component is one workload that runs a program.
type Component struct {
	snapshot.Meta
	*snapshot.Program
	// Workload is nil when the snapshot holds only the pods.
	Workload *snapshot.Workload
	// Pods are the active ones.
	Pods []*snapshot.Pod

	now time.Time
}

// Components are in the order of Precedence.
type Components []*Component

// Find lists the components that are meant to run.
func Find(s *snapshot.Snapshot) Components {
	found := map[snapshot.Key]*Component{}
	for key, w := range s.Workloads {
		if w.Template.Program != nil && !w.Stopped() && (w.Kind != snapshot.KindReplicaSet || w.Owner == nil) {
			found[key] = &Component{Meta: w.Meta, Program: w.Template.Program, Workload: w, now: s.Now()}
		}
	}
	var pods []*snapshot.Pod
	for _, pod := range s.Pods {
		if pod.Spec.Program != nil && pod.Active() {
			pods = append(pods, pod)
		}
	}
	slices.SortFunc(pods, func(a, b *snapshot.Pod) int { return a.Compare(b.Key) })
	for _, pod := range pods {
		key := workloadOf(s, pod)
		if found[key] == nil {
			if s.Workloads[key] != nil {
				continue
			}
			meta := snapshot.Meta{Key: key, Labels: pod.Labels, Created: pod.Created}
			found[key] = &Component{Meta: meta, Program: pod.Spec.Program, now: s.Now()}
		}
		found[key].Pods = append(found[key].Pods, pod)
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *Component) int { return Precedence(&a.Meta, &b.Meta) })
}

// Precedence orders objects that do the same job by which to keep: ours first, then the oldest.
func Precedence(a, b *snapshot.Meta) int {
	if finding.Ours(a) != finding.Ours(b) {
		if finding.Ours(a) {
			return -1
		}
		return 1
	}
	return cmp.Or(a.Created.Compare(b.Created), a.Compare(b.Key))
}

func workloadOf(s *snapshot.Snapshot, pod *snapshot.Pod) snapshot.Key {
	if pod.Owner == nil {
		return pod.Key
	}
	key := pod.Owner.Key(pod.Namespace)
	if key.Kind != snapshot.KindReplicaSet {
		return key
	}
	set := s.Workloads[key]
	if set != nil && set.Owner != nil {
		return set.Owner.Key(pod.Namespace)
	}
	if dash := strings.LastIndex(key.Name, "-"); set == nil && dash > 0 {
		// A Deployment names its ReplicaSets after itself.
		return snapshot.Key{Kind: snapshot.KindDeployment, Namespace: pod.Namespace, Name: key.Name[:dash]}
	}
	return key
}

// Of returns those that run one of the programs.
func (all Components) Of(programs ...string) Components {
	return all.where(func(c *Component) bool { return slices.Contains(programs, c.Component) })
}

// VPA returns those that are part of VPA.
func (all Components) VPA() Components {
	return all.Of(snapshot.Recommender, snapshot.Updater, snapshot.AdmissionController)
}

// Watching returns those that serve the VPAs of a namespace.
func (all Components) Watching(namespace string) Components {
	return all.where(func(c *Component) bool { return c.Watches(namespace) })
}

// In returns those that run in a namespace.
func (all Components) In(namespace string) Components {
	return all.where(func(c *Component) bool { return c.Namespace == namespace })
}

func (all Components) where(keep func(*Component) bool) Components {
	return slices.DeleteFunc(slices.Clone(all), func(c *Component) bool { return !keep(c) })
}

// AllDown reports whether there are components, and none has a ready pod.
func (all Components) AllDown() bool {
	return len(all) > 0 && len(all.where((*Component).Down)) == len(all)
}

// AllFail reports whether there are components, and none has a pod that works.
func (all Components) AllFail() bool {
	return len(all) > 0 && len(all.where((*Component).Fails)) == len(all)
}

// Watches reports whether the component serves the VPAs of a namespace.
func (c *Component) Watches(namespace string) bool {
	only := c.Flags["vpa-object-namespace"]
	return (only == "" || only == namespace) && !slices.Contains(strings.Split(c.Flags["ignored-vpa-object-namespaces"], ","), namespace)
}

// Before reports whether the component is known to be older than a version.
func (c *Component) Before(number string) bool {
	v, err := version.ParseGeneric(c.Version)
	return err == nil && v.LessThan(version.MustParseGeneric(number))
}

// Since reports whether the component is known to have at least a version.
func (c *Component) Since(number string) bool { return c.Version != "" && !c.Before(number) }

// Gate reports whether a feature gate is on, given its default.
func (c *Component) Gate(name string, on bool) bool {
	for _, gate := range gates.Parse(c.Flags["feature-gates"]) {
		if gate.Name == name {
			on = gate.On
		}
	}
	return on
}

// OnByDefault reports whether a boolean flag whose default is true is on.
func (c *Component) OnByDefault(flag string) bool { return c.Flags[flag] == "" || c.Enabled(flag) }

// Down reports whether the component is known to have no ready pod, in a snapshot that is observed.
func (c *Component) Down() bool {
	if len(c.Pods) > 0 {
		return !slices.ContainsFunc(c.Pods, func(p *snapshot.Pod) bool { return p.Ready })
	}
	w := c.Workload
	return w != nil && w.ReadyPods == 0 && (w.Pods > 0 || !w.Created.IsZero())
}

// WhyDown says why the component has no ready pod, as far as the pods tell.
func (c *Component) WhyDown() string {
	if pod := c.CrashingPod(); pod != nil {
		return c.Key.String() + " has no pod that works: " + WhyCrashing(pod)
	}
	for _, pod := range c.Pods {
		if pod.Waiting != "" {
			return c.Key.String() + " has no ready pod (" + pod.Name + ": " + pod.Waiting + ")"
		}
	}
	return c.Key.String() + " has no ready pod"
}

// ElectionLease names the Lease through which a recommender or an updater elects its leader.
func (c *Component) ElectionLease() snapshot.Key {
	name := "vpa-recommender-lease"
	if c.Component != snapshot.Recommender {
		name = "vpa-updater"
	} else if c.Before("1.2.2") {
		name = "vpa-recommender"
	}
	return snapshot.Key{
		Kind:      snapshot.KindLease,
		Namespace: cmp.Or(c.Flags["leader-elect-resource-namespace"], metav1.NamespaceSystem),
		Name:      cmp.Or(c.Flags["leader-elect-resource-name"], name),
	}
}
