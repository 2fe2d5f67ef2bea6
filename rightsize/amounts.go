package rightsize

import (
	"encoding/json"
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// Resource is CPU or Memory.
type Resource = corev1.ResourceName

// The resources that VPA recommends.
const (
	CPU    = corev1.ResourceCPU
	Memory = corev1.ResourceMemory
)

// Resources lists both.
var Resources = []Resource{CPU, Memory}

const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
	// core is in millicores.
	core = 1000
)

// Amounts are CPU in millicores and memory in bytes. In JSON they are quantities.
type Amounts map[Resource]int64

func amountsOf(from snapshot.Amounts) Amounts {
	amounts := Amounts{}
	for _, name := range Resources {
		if amount, set := from.Get(name); set {
			amounts[name] = amount
		}
	}
	return amounts
}

// MarshalJSON writes each amount as a quantity.
func (a Amounts) MarshalJSON() ([]byte, error) {
	quantities := make(map[Resource]string, len(a))
	for name, amount := range a {
		quantities[name] = Quantity(name, amount)
	}
	return json.Marshal(quantities)
}

// Quantity writes an amount exactly, as a manifest would have it.
func Quantity(name Resource, amount int64) string {
	if name == CPU {
		return resource.NewMilliQuantity(amount, resource.DecimalSI).String()
	}
	binary, decimal := resource.NewQuantity(amount, resource.BinarySI).String(), resource.NewQuantity(amount, resource.DecimalSI).String()
	if amount%mebibyte != 0 && len(decimal) < len(binary) {
		return decimal
	}
	return binary
}

// Sum is an amount of both resources, or a change of them.
type Sum struct {
	CPUMillis   int64 `json:"cpuMillis"`
	MemoryBytes int64 `json:"memoryBytes"`
}

// Plus adds two sums.
func (s Sum) Plus(other Sum) Sum {
	return Sum{s.CPUMillis + other.CPUMillis, s.MemoryBytes + other.MemoryBytes}
}

// Of returns the amount of one resource.
func (s Sum) Of(name Resource) int64 {
	if name == CPU {
		return s.CPUMillis
	}
	return s.MemoryBytes
}

// Prices are what a core and a GiB cost for a month, in any currency.
type Prices struct{ CPU, Memory float64 }

func (p Prices) worth(s Sum) float64 {
	return float64(s.CPUMillis)/core*p.CPU + float64(s.MemoryBytes)/gibibyte*p.Memory
}

// freed is the worth of the requests that a change frees, to a hundredth. It is nil without prices.
func (p *Prices) freed(change Sum) *float64 {
	if p == nil {
		return nil
	}
	// Subtracting from zero never gives the "-0" that a minus sign can.
	return new(0 - math.Round(p.worth(change)*100)/100)
}
