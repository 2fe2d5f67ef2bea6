package snapshot

import (
	"cmp"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Meta is what checks need of any object's metadata.
type Meta struct {
	Key
	UID    types.UID         `json:"uid,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`
	// Owner is the owner that is marked as the controller.
	Owner *Reference `json:"owner,omitempty"`
	// Created is zero in a manifest.
	Created  time.Time `json:"created,omitzero"`
	Deleting bool      `json:"deleting,omitempty"`
	// Release is the Helm release that the object's annotations name.
	Release string `json:"release,omitempty"`
	// Origin is nil for an object that was read from a cluster.
	Origin *Origin `json:"origin,omitempty"`
}

func (m *Meta) meta() *Meta { return m }

// Reference points at an object in the same namespace.
type Reference struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
}

// Key is the key of the object, as the reference spells it.
func (r Reference) Key(namespace string) Key {
	return Key{KindOf(r.APIVersion, r.Kind), namespace, r.Name}
}

func (r Reference) String() string { return r.Kind + " " + r.Name }

func metaOf(kind Kind, m *metav1.ObjectMeta) Meta {
	trimmed := Meta{
		Key:      Key{kind, m.Namespace, m.Name},
		UID:      m.UID,
		Labels:   m.Labels,
		Created:  m.CreationTimestamp.UTC(),
		Deleting: m.DeletionTimestamp != nil,
		Release:  m.Annotations["meta.helm.sh/release-name"],
	}
	if owner := metav1.GetControllerOfNoCopy(m); owner != nil {
		trimmed.Owner = &Reference{owner.APIVersion, owner.Kind, owner.Name}
	}
	return trimmed
}

// Condition is one condition of an object's status.
type Condition struct {
	Type    string `json:"type"`
	Status  string `json:"status"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}

// Conditions are the conditions of one object.
type Conditions []Condition

// Find returns the condition that has the type and is True, or False.
func (c Conditions) Find(conditionType string, status bool) (Condition, bool) {
	want := map[bool]string{true: "True", false: "False"}[status]
	for _, condition := range c {
		if condition.Type == conditionType && condition.Status == want {
			return condition, true
		}
	}
	return Condition{}, false
}

// Amounts are CPU in millicores and memory in bytes. Nil is not set.
type Amounts struct {
	CPU    *int64 `json:"cpu,omitempty"`
	Memory *int64 `json:"memory,omitempty"`
}

// Get returns the amount of "cpu" or "memory".
func (a Amounts) Get(name corev1.ResourceName) (int64, bool) {
	switch {
	case name == corev1.ResourceCPU && a.CPU != nil:
		return *a.CPU, true
	case name == corev1.ResourceMemory && a.Memory != nil:
		return *a.Memory, true
	}
	return 0, false
}

// Or fills what is not set from a fallback.
func (a Amounts) Or(fallback Amounts) Amounts {
	return Amounts{CPU: cmp.Or(a.CPU, fallback.CPU), Memory: cmp.Or(a.Memory, fallback.Memory)}
}

// Format writes an amount as a quantity. Memory that is no round number is rounded up to a MiB.
func Format(name corev1.ResourceName, amount int64) string {
	const mebibyte = 1 << 20
	switch {
	case name == corev1.ResourceCPU:
		return resource.NewMilliQuantity(amount, resource.DecimalSI).String()
	case amount > mebibyte && amount%mebibyte != 0:
		return fmt.Sprintf("%dMi", amount/mebibyte+1)
	default:
		return resource.NewQuantity(amount, resource.BinarySI).String()
	}
}

func amountsOf(list corev1.ResourceList) Amounts { return prefixedAmounts(list, "") }

func prefixedAmounts(list corev1.ResourceList, prefix corev1.ResourceName) Amounts {
	var amounts Amounts
	if cpu, ok := list[prefix+corev1.ResourceCPU]; ok {
		amounts.CPU = new(cpu.MilliValue())
	}
	if memory, ok := list[prefix+corev1.ResourceMemory]; ok {
		amounts.Memory = new(memory.Value())
	}
	return amounts
}
