package snapshot

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Boost is the CPU that a container gets while it starts: its request times Factor, or else plus Extra millicores.
type Boost struct {
	Factor int64 `json:"factor,omitempty"`
	Extra  int64 `json:"extra,omitempty"`
}

// newer are the fields, at any level of a VPA's spec, that came after VPA 1.5.
type newer struct {
	StartupBoost *struct {
		CPU *cpuBoost `json:"cpu"`
	} `json:"startupBoost"`
	OOMBumpUpRatio       *resource.Quantity `json:"oomBumpUpRatio"`
	OOMMinBumpUp         *resource.Quantity `json:"oomMinBumpUp"`
	EvictAfterOOMSeconds *int64             `json:"evictAfterOOMSeconds"`
	IntervalSeconds      *int64             `json:"memoryAggregationIntervalSeconds"`
	IntervalCount        *int64             `json:"memoryAggregationIntervalCount"`
}

type cpuBoost struct {
	Type     string             `json:"type"`
	Factor   *int64             `json:"factor"`
	Quantity *resource.Quantity `json:"quantity"`
}

// NewerField is a field of a VPA that needs a version, and a feature gate on the admission controller.
type NewerField struct {
	Name  string `json:"name"`
	Since string `json:"since"`
	Gate  string `json:"gate"`
	// Invalid says what the admission controller refuses about the value.
	Invalid string `json:"invalid,omitempty"`
}

func (n newer) fields() (fields []NewerField) {
	number := func(name, since string, value float64, least int) {
		field := NewerField{Name: name, Since: since, Gate: "PerVPAConfig"}
		if value < float64(least) {
			field.Invalid = fmt.Sprintf("must be at least %d", least)
		}
		fields = append(fields, field)
	}
	if n.StartupBoost != nil {
		fields = append(fields, NewerField{"startupBoost", "1.7", "CPUStartupBoost", n.StartupBoost.CPU.invalid()})
	}
	if n.OOMBumpUpRatio != nil {
		number("oomBumpUpRatio", "1.6", n.OOMBumpUpRatio.AsApproximateFloat64(), 1)
	}
	if n.OOMMinBumpUp != nil {
		number("oomMinBumpUp", "1.6", n.OOMMinBumpUp.AsApproximateFloat64(), 0)
	}
	if n.EvictAfterOOMSeconds != nil {
		number("evictAfterOOMSeconds", "1.7", float64(*n.EvictAfterOOMSeconds), 1)
	}
	if n.IntervalSeconds != nil {
		number("memoryAggregationIntervalSeconds", "1.7", float64(*n.IntervalSeconds), 1)
	}
	if n.IntervalCount != nil {
		number("memoryAggregationIntervalCount", "1.7", float64(*n.IntervalCount), 1)
	}
	return fields
}

func (b *cpuBoost) invalid() string {
	switch {
	case b == nil:
	case b.Type == "Factor" && (b.Factor == nil || *b.Factor < 1):
		return "of the type Factor needs a factor of at least 1"
	case b.Type == "Quantity" && (b.Quantity == nil || !new(b.Quantity.DeepCopy()).RoundUp(resource.Milli)):
		return "of the type Quantity needs a quantity in whole millicores"
	case b.Type != "Factor" && b.Type != "Quantity":
		return "needs the type Factor or Quantity"
	}
	return ""
}

func (n newer) boost() *Boost {
	if n.StartupBoost == nil {
		return nil
	}
	switch b := n.StartupBoost.CPU; {
	case b == nil || b.invalid() != "":
		return &Boost{}
	case b.Type == "Factor":
		return &Boost{Factor: *b.Factor}
	default:
		return &Boost{Extra: b.Quantity.MilliValue()}
	}
}

// Boosts reports whether the VPA has a start-up boost, for any container.
func (v *VPA) Boosts() bool {
	return v.Boost != nil || slices.ContainsFunc(v.Policies, func(p ContainerPolicy) bool { return p.Boost != nil })
}
