package owner

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Index answers questions about owners and pods in a time that does not grow with the snapshot.
type Index struct {
	// Observed is false for manifests.
	Observed bool

	s         *snapshot.Snapshot
	lowerCase map[snapshot.Kind]string
	// dumped holds the namespaces whose pods are in the snapshot.
	dumped   map[string]bool
	pods     map[string][]*snapshot.Pod
	labelled map[label][]*snapshot.Pod
	podsOf   map[snapshot.Key][]*snapshot.Pod
	children map[snapshot.Key][]snapshot.Key
	// workloads are those of each namespace that no other workload controls.
	workloads map[string][]*snapshot.Workload
	// names are those of the workloads, in any namespace.
	names   map[string]bool
	customs map[name][]*snapshot.Custom
	// fronts holds the custom resources by the workload that their workloadRef names.
	fronts map[snapshot.Key]*snapshot.Custom
}

type label struct{ namespace, key, value string }

// NewIndex indexes a snapshot. Where it lacks the pods, each workload's template stands in for them, as one pod.
func NewIndex(s *snapshot.Snapshot) *Index {
	x := &Index{
		Observed: s.Observed(), s: s, lowerCase: lowerCaseKinds(s), dumped: map[string]bool{},
		pods: map[string][]*snapshot.Pod{}, labelled: map[label][]*snapshot.Pod{}, podsOf: map[snapshot.Key][]*snapshot.Pod{},
		children: map[snapshot.Key][]snapshot.Key{}, workloads: map[string][]*snapshot.Workload{}, names: map[string]bool{},
		customs: map[name][]*snapshot.Custom{}, fronts: map[snapshot.Key]*snapshot.Custom{},
	}
	for _, pod := range s.Pods.Sorted() {
		x.dumped[pod.Namespace] = x.dumped[pod.Namespace] || pod.Phase != ""
		x.addPod(pod)
	}
	for _, custom := range s.Customs.Sorted() {
		x.addCustom(custom)
	}
	for _, w := range s.Workloads.Sorted() {
		x.addChild(&w.Meta)
		x.names[w.Name] = true
		if w.Owner != nil && s.Workloads[w.Owner.Key(w.Namespace)] != nil {
			continue
		}
		x.workloads[w.Namespace] = append(x.workloads[w.Namespace], w)
		if !x.HasPods(w.Namespace) {
			x.addPod(Template(w))
		}
	}
	return x
}

func (x *Index) addChild(child *snapshot.Meta) {
	if child.Owner != nil {
		parent := child.Owner.Key(child.Namespace)
		x.children[parent] = append(x.children[parent], child.Key)
	}
}

func (x *Index) addPod(pod *snapshot.Pod) {
	x.pods[pod.Namespace] = append(x.pods[pod.Namespace], pod)
	for key, value := range pod.Labels {
		l := label{pod.Namespace, key, value}
		x.labelled[l] = append(x.labelled[l], pod)
	}
	if pod.Owner != nil {
		parent := pod.Owner.Key(pod.Namespace)
		x.podsOf[parent] = append(x.podsOf[parent], pod)
	}
}

// HasPods reports whether the snapshot holds the pods of a namespace, and not just their templates.
func (x *Index) HasPods(namespace string) bool {
	return x.dumped[namespace] || x.s.Live && x.s.Knows(snapshot.KindPod, namespace)
}

// Template returns the pod that stands in for those that a workload would make.
func Template(w *snapshot.Workload) *snapshot.Pod {
	meta := snapshot.Meta{Key: snapshot.Key{Kind: snapshot.KindPod, Namespace: w.Namespace}, Labels: w.PodLabels, Owner: new(ReferenceTo(w))}
	return &snapshot.Pod{Meta: meta, Spec: w.Template}
}

// IsTemplate reports whether a pod stands in for those that its owner would make.
func IsTemplate(pod *snapshot.Pod) bool { return pod.Name == "" }

// Idle reports whether a pod stands in for a workload that runs none.
func (x *Index) Idle(pod *snapshot.Pod) bool {
	if !IsTemplate(pod) {
		return false
	}
	w := x.s.Workloads[pod.Owner.Key(pod.Namespace)]
	return w.Stopped() || w.Kind == snapshot.KindJob && w.Pods == 0 && x.Observed
}

// Name names a pod, or the template that stands in for it.
func Name(pod *snapshot.Pod) string {
	if IsTemplate(pod) {
		return "the pod template of " + pod.Owner.String()
	}
	return "Pod " + pod.Name
}

// Select returns the pods of a namespace that a selector matches.
func (x *Index) Select(namespace string, selector labels.Selector) []*snapshot.Pod {
	candidates := [][]*snapshot.Pod{x.pods[namespace]}
	fewest := len(candidates[0])
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		if op := r.Operator(); op != selection.Equals && op != selection.DoubleEquals && op != selection.In {
			continue
		}
		var lists [][]*snapshot.Pod
		count := 0
		for _, value := range r.Values().List() {
			pods := x.labelled[label{namespace, r.Key(), value}]
			lists, count = append(lists, pods), count+len(pods)
		}
		if count < fewest {
			candidates, fewest = lists, count
		}
	}
	return slices.DeleteFunc(slices.Concat(candidates...), func(pod *snapshot.Pod) bool { return !selector.Matches(labels.Set(pod.Labels)) })
}

// Below returns the active pods that an object controls, through any number of owners.
func (x *Index) Below(key snapshot.Key) []*snapshot.Pod {
	return slices.DeleteFunc(x.controlled(key), func(pod *snapshot.Pod) bool { return !pod.Active() })
}

// Terminating returns the pods that an object controls, and that are being deleted.
func (x *Index) Terminating(key snapshot.Key) []*snapshot.Pod {
	return slices.DeleteFunc(x.controlled(key), func(pod *snapshot.Pod) bool { return !pod.Deleting })
}

func (x *Index) controlled(key snapshot.Key) []*snapshot.Pod {
	var pods []*snapshot.Pod
	seen := map[snapshot.Key]bool{key: true}
	for queue := []snapshot.Key{key}; len(queue) > 0; queue = queue[1:] {
		pods = append(pods, x.podsOf[queue[0]]...)
		for _, child := range x.children[queue[0]] {
			if !seen[child] {
				seen[child] = true
				queue = append(queue, child)
			}
		}
	}
	return pods
}

// SimilarWorkload guesses which workload a dangling reference should name.
func (x *Index) SimilarWorkload(namespace string, reference snapshot.Reference) *snapshot.Workload {
	// Comparing names costs time for each pair, so it is left out in a very large namespace.
	const maxCompared = 300
	for _, kind := range []snapshot.Kind{snapshot.KindDeployment, snapshot.KindStatefulSet, snapshot.KindDaemonSet, snapshot.KindCronJob} {
		if w := x.s.Workloads.Get(kind, namespace, reference.Name); w != nil {
			return w
		}
	}
	all := x.workloads[namespace]
	if len(all) > maxCompared {
		return nil
	}
	byName, names := map[string]*snapshot.Workload{}, []string{}
	for _, w := range all {
		if strings.EqualFold(w.Kind.Name(), reference.Kind) {
			byName[w.Name], names = w, append(names, w.Name)
		}
	}
	return byName[finding.CorrectTypo(reference.Name, names)]
}
