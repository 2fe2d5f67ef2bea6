package snapshot

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// VPACRDs names the CRDs of VPA. That of the VerticalPodAutoscaler comes first.
var VPACRDs = []string{"verticalpodautoscalers.autoscaling.k8s.io", "verticalpodautoscalercheckpoints.autoscaling.k8s.io"}

// VPA is a VerticalPodAutoscaler.
type VPA struct {
	Meta
	Target          *Reference `json:"target,omitempty"`
	HasUpdatePolicy bool       `json:"hasUpdatePolicy,omitempty"`
	// Mode is the updateMode as written.
	Mode                 string                `json:"mode,omitempty"`
	MinReplicas          *int32                `json:"minReplicas,omitempty"`
	EvictionRequirements []EvictionRequirement `json:"evictionRequirements,omitempty"`
	Policies             []ContainerPolicy     `json:"policies,omitempty"`
	Recommenders         []string              `json:"recommenders,omitempty"`
	// Booleans are the paths of the modes that reach the API server as a boolean, such as an unquoted Off.
	Booleans    []string     `json:"booleans,omitempty"`
	NewerFields []NewerField `json:"newerFields,omitempty"`
	// Boost is that of the containers whose policy has none.
	Boost *Boost `json:"boost,omitempty"`
	// OOMSeconds is evictAfterOOMSeconds.
	OOMSeconds      *int64           `json:"oomSeconds,omitempty"`
	Conditions      Conditions       `json:"conditions,omitempty"`
	Recommendations []Recommendation `json:"recommendations,omitempty"`
}

// EvictionRequirement limits evictions to changes in one direction.
type EvictionRequirement struct {
	Resources []corev1.ResourceName `json:"resources"`
	Change    string                `json:"changeRequirement"`
}

// ContainerPolicy is a VPA's policy for the container of that name, or for "*".
type ContainerPolicy struct {
	Container string  `json:"container"`
	Mode      string  `json:"mode,omitempty"`
	Min       Amounts `json:"min,omitzero"`
	Max       Amounts `json:"max,omitzero"`
	// Resources is nil when the policy controls both CPU and memory.
	Resources *[]corev1.ResourceName `json:"resources,omitempty"`
	// Values is RequestsOnly, RequestsAndLimits or empty.
	Values string `json:"values,omitempty"`
	// Fraction is a bound that is no whole number of millicores or bytes, such as "memory: 100m".
	Fraction string `json:"fraction,omitempty"`
	Boost    *Boost `json:"boost,omitempty"`
}

// Recommendation is what the recommender advises for one container.
type Recommendation struct {
	Container string  `json:"container"`
	Target    Amounts `json:"target,omitzero"`
	Lower     Amounts `json:"lower,omitzero"`
	Upper     Amounts `json:"upper,omitzero"`
	// Uncapped is the target before the container's policy bounds it.
	Uncapped Amounts `json:"uncapped,omitzero"`
}

// The paths in VPA.Booleans.
const (
	updateModePath    = "spec.updatePolicy.updateMode"
	containerModePath = "spec.resourcePolicy.containerPolicies[].mode"
)

// mode is a string that YAML may have turned into a boolean.
type mode struct {
	text    string
	boolean bool
}

func (m *mode) UnmarshalJSON(data []byte) error {
	if text := string(data); text == "true" || text == "false" {
		*m = mode{text, true}
		return nil
	}
	return json.Unmarshal(data, &m.text)
}

func fraction(bounds ...corev1.ResourceList) string {
	for _, list := range bounds {
		if cpu := list.Cpu().DeepCopy(); !cpu.RoundUp(resource.Milli) {
			return "cpu: " + list.Cpu().String()
		}
		if memory := list.Memory().DeepCopy(); !memory.RoundUp(0) {
			return "memory: " + list.Memory().String()
		}
	}
	return ""
}

type vpaDocument struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		TargetRef *Reference `json:"targetRef"`
		newer
		UpdatePolicy *struct {
			newer
			UpdateMode           mode                  `json:"updateMode"`
			MinReplicas          *int32                `json:"minReplicas"`
			EvictionRequirements []EvictionRequirement `json:"evictionRequirements"`
		} `json:"updatePolicy"`
		ResourcePolicy struct {
			ContainerPolicies []struct {
				newer
				ContainerName       string                 `json:"containerName"`
				Mode                mode                   `json:"mode"`
				MinAllowed          corev1.ResourceList    `json:"minAllowed"`
				MaxAllowed          corev1.ResourceList    `json:"maxAllowed"`
				ControlledResources *[]corev1.ResourceName `json:"controlledResources"`
				ControlledValues    string                 `json:"controlledValues"`
			} `json:"containerPolicies"`
		} `json:"resourcePolicy"`
		Recommenders []struct {
			Name string `json:"name"`
		} `json:"recommenders"`
	} `json:"spec"`
	Status struct {
		Conditions     Conditions `json:"conditions"`
		Recommendation struct {
			ContainerRecommendations []struct {
				ContainerName  string              `json:"containerName"`
				Target         corev1.ResourceList `json:"target"`
				LowerBound     corev1.ResourceList `json:"lowerBound"`
				UpperBound     corev1.ResourceList `json:"upperBound"`
				UncappedTarget corev1.ResourceList `json:"uncappedTarget"`
			} `json:"containerRecommendations"`
		} `json:"recommendation"`
	} `json:"status"`
}

func (d *vpaDocument) trim() *VPA {
	vpa := &VPA{Meta: metaOf(KindVPA, &d.ObjectMeta), Target: d.Spec.TargetRef, Conditions: d.Status.Conditions}
	vpa.NewerFields, vpa.Boost = d.Spec.fields(), d.Spec.boost()
	if policy := d.Spec.UpdatePolicy; policy != nil {
		vpa.HasUpdatePolicy, vpa.Mode = true, policy.UpdateMode.text
		vpa.MinReplicas, vpa.EvictionRequirements = policy.MinReplicas, policy.EvictionRequirements
		vpa.NewerFields = append(vpa.NewerFields, policy.fields()...)
		vpa.OOMSeconds = policy.EvictAfterOOMSeconds
		if policy.UpdateMode.boolean {
			vpa.Booleans = append(vpa.Booleans, updateModePath)
		}
	}
	for _, p := range d.Spec.ResourcePolicy.ContainerPolicies {
		vpa.Policies = append(vpa.Policies, ContainerPolicy{
			p.ContainerName, p.Mode.text, amountsOf(p.MinAllowed), amountsOf(p.MaxAllowed), p.ControlledResources, p.ControlledValues,
			fraction(p.MinAllowed, p.MaxAllowed), p.boost(),
		})
		vpa.NewerFields = append(vpa.NewerFields, p.fields()...)
		if p.Mode.boolean {
			vpa.Booleans = append(vpa.Booleans, containerModePath)
		}
	}
	for _, recommender := range d.Spec.Recommenders {
		vpa.Recommenders = append(vpa.Recommenders, recommender.Name)
	}
	for _, r := range d.Status.Recommendation.ContainerRecommendations {
		vpa.Recommendations = append(vpa.Recommendations, Recommendation{
			r.ContainerName, amountsOf(r.Target), amountsOf(r.LowerBound), amountsOf(r.UpperBound), amountsOf(r.UncappedTarget),
		})
	}
	return vpa
}

// Policy is the one for a container: its own, or else the one for "*". The two are never merged.
func (v *VPA) Policy(container string) (policy ContainerPolicy) {
	for _, p := range v.Policies {
		switch p.Container {
		case container:
			return p
		case "*":
			policy = p
		}
	}
	return policy
}

// Applies reports whether the VPA is meant to change pods, and not only to recommend.
func (v *VPA) Applies() bool { return v.Mode != "Off" && !slices.Contains(v.Booleans, updateModePath) }

// Updates reports whether the VPA is meant to change pods that already run.
func (v *VPA) Updates() bool { return v.Applies() && v.Mode != "Initial" }
