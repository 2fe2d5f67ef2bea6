package snapshot

import (
	"cmp"
	"regexp"
	"strconv"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// The annotations that pause a ScaledObject, in whole or in one direction.
const (
	Paused         = "autoscaling.keda.sh/paused"
	PausedReplicas = "autoscaling.keda.sh/paused-replicas"
	PausedScaleIn  = "autoscaling.keda.sh/paused-scale-in"
	PausedScaleOut = "autoscaling.keda.sh/paused-scale-out"
)

// TransferHPA is the annotation by which a ScaledObject takes an HPA that exists.
const TransferHPA = "scaledobject.keda.sh/transfer-hpa-ownership"

// ScaledObject is KEDA's ScaledObject, with KEDA's defaults. It has one metric for each trigger, in their order.
type ScaledObject struct {
	Scaler
	IdleReplicas *int32    `json:"idleReplicas,omitempty"`
	Triggers     []Trigger `json:"triggers,omitempty"`
	// Fallback is the number of replicas that run while a trigger fails.
	Fallback *int32 `json:"fallback,omitempty"`
	// Formula is set when scalingModifiers join the triggers into one metric.
	Formula         bool  `json:"formula,omitempty"`
	CooldownSeconds int32 `json:"cooldownSeconds"`
	// Pauses are the annotations that are in effect, with their values.
	Pauses map[string]string `json:"pauses,omitempty"`
	// HPAName is that of the HPA which KEDA makes. ClaimsHPA is set if an HPA of that name is KEDA's even without an owner.
	HPAName   string `json:"hpaName"`
	ClaimsHPA bool   `json:"claimsHPA,omitempty"`

	Conditions       Conditions `json:"conditions,omitempty"`
	LastActive       time.Time  `json:"lastActive,omitzero"`
	OriginalReplicas *int32     `json:"originalReplicas,omitempty"`
	// Failures counts the failed reads in a row, by the name of the metric.
	Failures map[string]int32 `json:"failures,omitempty"`
}

// Trigger is one trigger of a ScaledObject, without its metadata, which may hold passwords.
type Trigger struct {
	Type       string                         `json:"type"`
	Name       string                         `json:"name,omitempty"`
	MetricType autoscalingv2.MetricTargetType `json:"metricType,omitempty"`
	// TypeInMetadata is set when a cpu or memory trigger has metadata.type, which metricType replaced.
	TypeInMetadata bool `json:"typeInMetadata,omitempty"`
	Cached         bool `json:"cached,omitempty"`
	// Authentication is the TriggerAuthentication or ClusterTriggerAuthentication that it uses.
	Authentication *Reference `json:"authentication,omitempty"`
}

// OnResource reports whether the trigger is on CPU or memory, which the HPA controller reads without KEDA.
func (t Trigger) OnResource() bool {
	return t.Type == string(corev1.ResourceCPU) || t.Type == string(corev1.ResourceMemory)
}

type scaledObjectDocument struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ScaleTargetRef Reference         `json:"scaleTargetRef"`
		Idle           *int32            `json:"idleReplicaCount"`
		Min            int32             `json:"minReplicaCount"`
		Max            *int32            `json:"maxReplicaCount"`
		Cooldown       *int32            `json:"cooldownPeriod"`
		Triggers       []triggerDocument `json:"triggers"`
		Fallback       *struct {
			Replicas int32 `json:"replicas"`
		} `json:"fallback"`
		Advanced struct {
			HPA struct {
				Name string `json:"name"`
			} `json:"horizontalPodAutoscalerConfig"`
			Modifiers struct {
				Formula string `json:"formula"`
			} `json:"scalingModifiers"`
		} `json:"advanced"`
	} `json:"spec"`
	Status struct {
		Conditions Conditions  `json:"conditions"`
		HPAName    string      `json:"hpaName"`
		LastActive metav1.Time `json:"lastActiveTime"`
		Original   *int32      `json:"originalReplicaCount"`
		Health     map[string]struct {
			Failures int32 `json:"numberOfFailures"`
		} `json:"health"`
	} `json:"status"`
}

type triggerDocument struct {
	Type           string                         `json:"type"`
	Name           string                         `json:"name"`
	MetricType     autoscalingv2.MetricTargetType `json:"metricType"`
	Cached         bool                           `json:"useCachedMetrics"`
	Authentication *Reference                     `json:"authenticationRef"`
	Metadata       struct {
		Type      scalar `json:"type"`
		Value     scalar `json:"value"`
		Container scalar `json:"containerName"`
	} `json:"metadata"`
}

// scalar is the text of a string, or of a number that a manifest leaves unquoted.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	text, err := strconv.Unquote(string(data))
	switch {
	case err == nil:
		*s = scalar(text)
	case string(data) != "null":
		*s = scalar(data)
	}
	return nil
}

func (d triggerDocument) trim() (Trigger, Metric) {
	trigger := Trigger{Type: d.Type, Name: d.Name, MetricType: d.MetricType, Cached: d.Cached, Authentication: d.Authentication}
	if d.Authentication != nil {
		d.Authentication.Kind = cmp.Or(d.Authentication.Kind, "TriggerAuthentication")
	}
	if !trigger.OnResource() {
		return trigger, Metric{Type: autoscalingv2.ExternalMetricSourceType, Name: cmp.Or(d.Name, d.Type)}
	}
	trigger.TypeInMetadata = d.Metadata.Type != ""
	trigger.MetricType = cmp.Or(d.MetricType, autoscalingv2.MetricTargetType(d.Metadata.Type))
	metric := Metric{
		Type: autoscalingv2.ResourceMetricSourceType, Name: d.Type, Container: string(d.Metadata.Container), Target: string(d.Metadata.Value),
	}
	if metric.Container != "" {
		metric.Type = autoscalingv2.ContainerResourceMetricSourceType
	}
	if trigger.MetricType == autoscalingv2.UtilizationMetricType {
		metric.Utilization, metric.Target = true, metric.Target+"%"
	}
	return trigger, metric
}

func (d *scaledObjectDocument) trim() *ScaledObject {
	const defaultMaxReplicas, defaultCooldownSeconds = 100, 300
	target, named := d.Spec.ScaleTargetRef, d.Spec.Advanced.HPA.Name
	target.APIVersion, target.Kind = cmp.Or(target.APIVersion, "apps/v1"), cmp.Or(target.Kind, KindDeployment.Name())
	object := &ScaledObject{
		Scaler: Scaler{
			Meta: metaOf(KindScaledObject, &d.ObjectMeta), Target: target,
			MinReplicas: d.Spec.Min, MaxReplicas: ptr.Deref(d.Spec.Max, defaultMaxReplicas),
		},
		IdleReplicas:     d.Spec.Idle,
		Formula:          d.Spec.Advanced.Modifiers.Formula != "",
		CooldownSeconds:  ptr.Deref(d.Spec.Cooldown, defaultCooldownSeconds),
		Pauses:           PausesOf(d.Annotations),
		HPAName:          cmp.Or(d.Status.HPAName, named, "keda-hpa-"+d.Name),
		ClaimsHPA:        named == "" || d.Status.HPAName != "" || d.Annotations[TransferHPA] == "true",
		Conditions:       readable(d.Status.Conditions),
		LastActive:       d.Status.LastActive.UTC(),
		OriginalReplicas: d.Status.Original,
		Failures:         map[string]int32{},
	}
	if d.Spec.Fallback != nil {
		object.Fallback = &d.Spec.Fallback.Replicas
	}
	for _, document := range d.Spec.Triggers {
		trigger, metric := document.trim()
		object.Triggers, object.Metrics = append(object.Triggers, trigger), append(object.Metrics, metric)
	}
	for metric, health := range d.Status.Health {
		if health.Failures > 0 {
			object.Failures[metric] = health.Failures
		}
	}
	return object
}

// PausesOf returns those of a ScaledObject's annotations that pause it, with their values.
func PausesOf(annotations map[string]string) map[string]string {
	pauses := map[string]string{}
	for _, name := range []string{Paused, PausedReplicas, PausedScaleIn, PausedScaleOut} {
		value, set := annotations[name]
		// KEDA takes a value that is no boolean for true.
		if on, err := strconv.ParseBool(value); set && (on || err != nil || name == PausedReplicas) {
			pauses[name] = value
		}
	}
	return pauses
}

var (
	urlPassword   = regexp.MustCompile(`(://[^/\s:@]*:)[^\s]*@`)
	namedPassword = regexp.MustCompile(`(?i)((?:password|pwd|secret|token|key|sig|signature)=)[^\s;&"]+`)
	goSelector    = regexp.MustCompile(`/&LabelSelector\{\S*(?: \S+)?,\}:`)
)

// readable hides the passwords of a connection string, which KEDA may quote in the error of a trigger.
// It also drops the metric's selector, which the HPA controller prints as a Go value.
func readable(conditions Conditions) Conditions {
	for i := range conditions {
		message := goSelector.ReplaceAllString(conditions[i].Message, ":")
		message = urlPassword.ReplaceAllString(message, "${1}xxxxx@")
		conditions[i].Message = namedPassword.ReplaceAllString(message, "${1}xxxxx")
	}
	return conditions
}
