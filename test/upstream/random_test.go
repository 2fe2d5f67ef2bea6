package upstream

import (
	"fmt"
	"math/rand/v2"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/test/internal/node"
)

// dice draws the parts of a workload.
type dice struct{ *rand.Rand }

var resources = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// units draws from few numbers, so that amounts are often equal, and some of them divide badly.
func (d dice) units() int64 { return oneOf[int64](d, 50, 100, 100, 107, 200, 333, 500) }

// quantity takes a unit for a millicore or a MiB.
func quantity(name corev1.ResourceName, units int64) resource.Quantity {
	if name == corev1.ResourceCPU {
		return *resource.NewMilliQuantity(units, resource.DecimalSI)
	}
	return *resource.NewQuantity(units<<20, resource.BinarySI)
}

// some gives each resource an amount, with a chance of one in n.
func (d dice) some(n int, units ...int64) corev1.ResourceList {
	list := corev1.ResourceList{}
	for _, name := range resources {
		if d.oneIn(n) {
			list[name] = quantity(name, oneOf(d, units...))
		}
	}
	return list
}

func (d dice) container(name string, guaranteed bool) corev1.Container {
	requests, limits := corev1.ResourceList{}, corev1.ResourceList{}
	for _, r := range resources {
		switch units := d.units(); {
		case guaranteed:
			requests[r], limits[r] = quantity(r, units), quantity(r, units)
		case d.oneIn(30):
			requests[r], limits[r] = quantity(r, 0), quantity(r, oneOf[int64](d, 0, 0, units))
		case d.oneIn(5):
		case d.oneIn(3):
			requests[r] = quantity(r, units)
		default:
			requests[r], limits[r] = quantity(r, units), quantity(r, units+oneOf(d, 0, 70, units))
		}
	}
	return corev1.Container{Name: name, Image: node.IdleImage, Resources: corev1.ResourceRequirements{Requests: requests, Limits: limits}}
}

func (d dice) podSpec() (spec corev1.PodSpec) {
	guaranteed := d.oneIn(4)
	for i := range oneOf(d, 1, 1, 2, 3) {
		spec.Containers = append(spec.Containers, d.container(fmt.Sprint("app", i), guaranteed))
	}
	for i := range oneOf(d, 0, 0, 0, 1, 2) {
		c := d.container(fmt.Sprint("init", i), guaranteed)
		if d.oneIn(2) {
			c.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}
		spec.InitContainers = append(spec.InitContainers, c)
	}
	// Kubernetes 1.34 takes a pod with an empty spec.resources for BestEffort, whatever its containers have.
	if requests, limits := d.some(2, 300, 600), d.some(2, 600, 1500); d.oneIn(4) && len(requests)+len(limits) > 0 {
		spec.Resources = &corev1.ResourceRequirements{Requests: requests, Limits: limits}
	}
	return spec
}

// limitRange has the defaults that the API server would give it.
func (d dice) limitRange(namespace string) *corev1.LimitRange {
	limitRange := &corev1.LimitRange{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "LimitRange"}, ObjectMeta: metav1.ObjectMeta{Name: "range", Namespace: namespace},
	}
	if d.oneIn(2) {
		most := d.some(2, 400, 700, 1000)
		limitRange.Spec.Limits = append(limitRange.Spec.Limits, corev1.LimitRangeItem{
			Type: corev1.LimitTypeContainer, Min: d.some(2, 50, 90), Max: most, Default: most, DefaultRequest: most,
		})
	}
	if d.oneIn(3) {
		limitRange.Spec.Limits = append(limitRange.Spec.Limits,
			corev1.LimitRangeItem{Type: corev1.LimitTypePod, Min: d.some(2, 100, 250), Max: d.some(2, 700, 1500)})
	}
	return limitRange
}

// object is a part of a VPA, whose Go type is upstream's.
type object = map[string]any

func (d dice) policy(container string) object {
	policy := object{"containerName": container, "minAllowed": d.some(4, 60, 150), "maxAllowed": d.some(4, 150, 400)}
	switch {
	case d.oneIn(8):
		policy["mode"] = "Off"
	case d.oneIn(2):
		policy["controlledValues"] = "RequestsOnly"
	}
	if d.oneIn(4) {
		policy["controlledResources"] = []corev1.ResourceName{oneOf(d, resources...)}
	}
	return policy
}

// recommendation leaves out what the policy does not control, as the recommender does.
func (d dice) recommendation(c corev1.Container, policy object) object {
	target, lower, upper := corev1.ResourceList{}, corev1.ResourceList{}, corev1.ResourceList{}
	controlled, restricted := policy["controlledResources"].([]corev1.ResourceName)
	for _, name := range resources {
		if restricted && !slices.Contains(controlled, name) {
			continue
		}
		units, spread := oneOf(d, d.units(), d.units(), 30, 800), oneOf[int64](d, 1, 2, 20, 20)
		target[name], lower[name], upper[name] = quantity(name, units), quantity(name, units/spread), quantity(name, units*spread)
		if request := c.Resources.Requests[name]; !request.IsZero() && d.oneIn(3) {
			target[name], lower[name], upper[name] = request, request, request
		}
	}
	return object{"containerName": c.Name, "target": target, "lowerBound": lower, "upperBound": upper}
}

// vpa has a recommendation, which no recommender will overwrite.
func (d dice) vpa(meta metav1.ObjectMeta, kind string, spec corev1.PodSpec, updatePolicy object) object {
	policies, recommendations := []object{}, []object{}
	var wildcard object
	if d.oneIn(2) {
		wildcard = d.policy("*")
		policies = append(policies, wildcard)
	}
	for _, c := range spec.Containers {
		policy := wildcard
		if d.oneIn(3) {
			policy = d.policy(c.Name)
			policies = append(policies, policy)
		}
		if policy["mode"] != "Off" {
			recommendations = append(recommendations, d.recommendation(c, policy))
		}
	}
	if len(recommendations) == 0 {
		return d.vpa(meta, kind, spec, updatePolicy)
	}
	status := object{"recommendation": object{"containerRecommendations": recommendations}}
	return object{
		"apiVersion": "autoscaling.k8s.io/v1", "kind": "VerticalPodAutoscaler", "metadata": meta, "status": status,
		"spec": object{
			"targetRef": object{"apiVersion": "apps/v1", "kind": kind, "name": meta.Name}, "updatePolicy": updatePolicy,
			"resourcePolicy": object{"containerPolicies": policies}, "recommenders": []object{{"name": "none"}},
		},
	}
}

func statefulSet(meta metav1.ObjectMeta, spec corev1.PodSpec, replicas int32) *appsv1.StatefulSet {
	labels := map[string]string{"app": meta.Name}
	return &appsv1.StatefulSet{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"}, ObjectMeta: meta,
		Spec: appsv1.StatefulSetSpec{
			Replicas: &replicas, Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: spec},
		},
	}
}

// podOf makes a pod that the workload of a kind controls. Without a kind it has no owner, and so no VPA.
func podOf(workload metav1.ObjectMeta, kind, name string, spec corev1.PodSpec) *corev1.Pod {
	pod := &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Namespace: workload.Namespace, Name: name},
		Spec:       *spec.DeepCopy(),
	}
	if kind != "" {
		pod.Labels = map[string]string{"app": workload.Name}
		pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: kind, Name: workload.Name, UID: "1", Controller: new(true)}}
	}
	return pod
}

// component tells doctor which version of VPA runs.
func component(name, version string) *appsv1.StatefulSet {
	container := corev1.Container{Name: name, Image: "registry.k8s.io/autoscaling/vpa-" + name + ":" + version}
	return statefulSet(metav1.ObjectMeta{Namespace: "kube-system", Name: name}, corev1.PodSpec{Containers: []corev1.Container{container}}, 1)
}
