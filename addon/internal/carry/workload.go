package carry

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/addon"
)

// Workload is an earlier Deployment, and its place in our chart.
type Workload struct {
	// Name is what messages call it, such as "the recommender".
	Name       string
	Deployment *appsv1.Deployment
	// Container runs the program.
	Container *corev1.Container
	// Values is the path of its values. It is empty when they are at the top.
	Values []string
	// Selector selects the pods that replace it.
	Selector map[string]string
	// Image is the path of upstream's image under its registry.
	Image string
	addon.Surroundings
}

func (w Workload) path(keys ...string) []string { return slices.Concat(w.Values, keys) }

func (w Workload) pod() *corev1.PodSpec { return &w.Deployment.Spec.Template.Spec }

// installerPrefixes begin the labels and annotations that an installer writes, and that would mislead on our pods.
var installerPrefixes = []string{
	"app.kubernetes.io/", "helm.sh/", "meta.helm.sh/", "checksum/", "kubectl.kubernetes.io/", "addonctl.dev/",
	"argocd.argoproj.io/", "helm.toolkit.fluxcd.io/", "kustomize.toolkit.fluxcd.io/",
	"container.apparmor.security.beta.kubernetes.io/", "deployment.kubernetes.io/", "openshift.io/",
	// These tools would prune or revert what has their marks.
	"applyset.kubernetes.io/", "config.k8s.io/", "kapp.k14s.io/", "objectset.rio.cattle.io/", "addonmanager.kubernetes.io/",
}

func isInstallerAnnotation(key string) bool {
	return hasAnyPrefix(key, installerPrefixes...) || key == "kubernetes.io/change-cause"
}

// Pods carries a workload's replicas and its pod template, but for the image and the flags. It lists what no value can hold.
func (t *Tuning) Pods(w Workload) {
	if replicas := w.Deployment.Spec.Replicas; replicas != nil && *replicas > 1 {
		t.Set(*replicas, w.path("replicas")...)
	}
	t.amounts(w.Container.Resources.Requests, w.path("resources", "requests"))
	t.amounts(w.Container.Resources.Limits, w.path("resources", "limits"))

	ours := labels.Merge(nil, w.Selector)
	template := w.Deployment.Spec.Template
	for _, key := range slices.Sorted(maps.Keys(template.Labels)) {
		if !w.isInstallerLabel(key) {
			ours[key] = template.Labels[key]
			t.Set(template.Labels[key], w.path("podLabels", key)...)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(template.Annotations)) {
		if !isInstallerAnnotation(key) {
			t.setText(template.Annotations[key], w.path("podAnnotations", key)...)
		}
	}
	t.scheduling(w, ours)
	t.environment(w)
	t.volumes(w)
	t.security(w)
	t.loseExtras(w)
}

// isInstallerLabel includes the old selector: on our pods, it would hand them to the old Service and budget.
func (w Workload) isInstallerLabel(key string) bool {
	if selector := w.Deployment.Spec.Selector; selector != nil {
		if _, selects := selector.MatchLabels[key]; selects {
			return true
		}
	}
	return hasAnyPrefix(key, installerPrefixes...) || slices.Contains([]string{"app", "k8s-app", "chart", "heritage", "release"}, key)
}

func (t *Tuning) amounts(amounts corev1.ResourceList, path []string) {
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		amount := amounts[name]
		t.Set(amount.String(), slices.Concat(path, []string{string(name)})...)
	}
}

func (t *Tuning) scheduling(w Workload, ours labels.Set) {
	pod := w.pod().DeepCopy()
	// A rule about the workload's own pods must follow them to their new labels.
	for _, selector := range podSelectors(pod) {
		parsed, err := metav1.LabelSelectorAsSelector(selector)
		if err == nil && parsed.Matches(labels.Set(w.Deployment.Spec.Template.Labels)) && !parsed.Matches(ours) {
			*selector = metav1.LabelSelector{MatchLabels: w.Selector}
		}
	}
	if len(pod.NodeSelector) > 0 && !maps.Equal(pod.NodeSelector, map[string]string{corev1.LabelOSStable: "linux"}) {
		t.Set(pod.NodeSelector, w.path("nodeSelector")...)
	}
	if len(pod.Tolerations) > 0 {
		t.Set(pod.Tolerations, w.path("tolerations")...)
	}
	if pod.Affinity != nil && *pod.Affinity != (corev1.Affinity{}) {
		t.Set(pod.Affinity, w.path("affinity")...)
	}
	if len(pod.TopologySpreadConstraints) > 0 {
		t.Set(pod.TopologySpreadConstraints, w.path("topologySpreadConstraints")...)
	}
	if pod.PriorityClassName != "" {
		t.Set(pod.PriorityClassName, w.path("priorityClassName")...)
	}
}

// podSelectors lists the selectors by which a pod is placed near other pods, or away from them. Some may be nil.
func podSelectors(pod *corev1.PodSpec) []*metav1.LabelSelector {
	var selectors []*metav1.LabelSelector
	for _, constraint := range pod.TopologySpreadConstraints {
		selectors = append(selectors, constraint.LabelSelector)
	}
	if pod.Affinity == nil {
		return selectors
	}
	for _, rules := range []*corev1.PodAffinity{pod.Affinity.PodAffinity, (*corev1.PodAffinity)(pod.Affinity.PodAntiAffinity)} {
		if rules == nil {
			continue
		}
		for _, term := range rules.RequiredDuringSchedulingIgnoredDuringExecution {
			selectors = append(selectors, term.LabelSelector)
		}
		for _, term := range rules.PreferredDuringSchedulingIgnoredDuringExecution {
			selectors = append(selectors, term.PodAffinityTerm.LabelSelector)
		}
	}
	return selectors
}
