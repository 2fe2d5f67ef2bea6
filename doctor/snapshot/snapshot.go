// Package snapshot holds the input of the checks: the objects of a cluster or of files, and what could not be read.
// Objects are trimmed to what a check needs. None holds Secret data or an environment value.
package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon/v1alpha1"
)

// Snapshot is the input of every check. The zero value is an empty snapshot of files.
// It is not safe to add to it from several goroutines.
type Snapshot struct {
	// Probes are the outcomes of the proofs that ran, by the proof's name: "webhook", "metrics".
	Probes map[string]Probe
	Source

	VPAs          Table[*VPA]
	HPAs          Table[*HPA]
	ScaledObjects Table[*ScaledObject]
	Checkpoints   Table[*Checkpoint]
	Pods          Table[*Pod]
	Workloads     Table[*Workload]
	Customs       Table[*Custom]
	CRDs          Table[*CRD]
	Budgets       Table[*Budget]
	LimitRanges   Table[*LimitRange]
	Quotas        Table[*Quota]
	Nodes         Table[*Node]
	Services      Table[*Service]
	Endpoints     Table[*Endpoints]
	Webhooks      Table[*WebhookConfiguration]
	APIServices   Table[*APIService]
	Roles         Table[*Role]
	Bindings      Table[*Binding]
	Leases        Table[*Lease]
	Secrets       Table[*Secret]
	ConfigMaps    Table[*ConfigMap]
	// Others are the objects of which only the metadata matters: Namespaces and NodeMetrics.
	Others Table[*Meta]

	covered map[Key]bool
	// scales holds the CRDs by the kind that they define.
	scales map[Kind]*CRD
}

// Source says where and when a snapshot was taken.
type Source struct {
	// Live is set for a cluster. What a cluster lacks does not exist, while files may be manifests or a part of a dump.
	Live bool `json:"live,omitempty"`
	// Namespace is the one whose VPAs and HPAs were read from a cluster. It is empty for all.
	Namespace string `json:"namespace,omitempty"`
	// Taken is the time against which checks measure age.
	Taken             time.Time `json:"taken,omitzero"`
	KubernetesVersion string    `json:"kubernetesVersion,omitempty"`
	// Groups are the API groups in discovery, each with whether it answered. It is nil when discovery was not read.
	Groups map[string]bool `json:"groups,omitempty"`
	// APIs are the custom kinds in discovery.
	APIs map[Kind]API `json:"apis,omitempty"`
	// Unread says why a kind could not be read in full.
	Unread map[Kind]string `json:"unread,omitempty"`
	// EvictionPauses says, by add-on, who has paused its evictions and since when.
	EvictionPauses map[string]string `json:"evictionPauses,omitempty"`
	// Files is empty for a cluster.
	Files Files `json:"files,omitzero"`
}

// API is how a custom kind is served.
type API struct {
	Resource   string `json:"resource"`
	Namespaced bool   `json:"namespaced,omitempty"`
	Scalable   bool   `json:"scalable,omitempty"`
}

// Probe is the outcome of one functional proof.
type Probe struct {
	Passed bool   `json:"passed"`
	Detail string `json:"detail,omitempty"`
}

// Key names an object. Without a name it stands for a kind in a namespace, and without both for the whole kind.
type Key struct {
	Kind      Kind   `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
}

// Ref names the object in a finding.
func (k Key) Ref() v1alpha1.ObjectRef {
	return v1alpha1.ObjectRef{Kind: k.Kind.Name(), Namespace: k.Namespace, Name: k.Name}
}

func (k Key) String() string { return k.Ref().String() }

// Compare orders keys by namespace, name and kind.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Namespace, other.Namespace), cmp.Compare(k.Name, other.Name), cmp.Compare(k.Kind, other.Kind))
}

type object interface{ meta() *Meta }

// Table holds objects by their keys.
type Table[T object] map[Key]T

// Get returns an object, or nil.
func (t Table[T]) Get(kind Kind, namespace, name string) T { return t[Key{kind, namespace, name}] }

// Sorted lists the objects in the order of their keys.
func (t Table[T]) Sorted() []T {
	return slices.SortedFunc(maps.Values(t), func(a, b T) int { return a.meta().Compare(b.meta().Key) })
}

// ByNamespace groups the objects, in the order of their keys.
func (t Table[T]) ByNamespace() map[string][]T {
	grouped := map[string][]T{}
	for _, o := range t.Sorted() {
		grouped[o.meta().Namespace] = append(grouped[o.meta().Namespace], o)
	}
	return grouped
}

func (t *Table[T]) put(o T) {
	if *t == nil {
		*t = Table[T]{}
	}
	(*t)[o.meta().Key] = o
}

// Cover records that all which the key stands for was read, so that what the snapshot lacks of it does not exist.
// In files, one object of a kind covers that kind.
func (s *Snapshot) Cover(key Key) {
	if s.covered == nil {
		s.covered = map[Key]bool{}
	}
	s.covered[key] = true
}

// MarkUnread records why a kind could not be read. The first reason stays.
func (s *Snapshot) MarkUnread(kind Kind, why string) {
	if s.Unread == nil {
		s.Unread = map[Kind]string{}
	}
	s.Unread[kind] = cmp.Or(s.Unread[kind], why)
}

// Knows reports whether a kind was read in a namespace, or everywhere if that is empty.
func (s *Snapshot) Knows(kind Kind, namespace string) bool {
	return s.covered[Key{Kind: kind}] || s.covered[Key{Kind: kind, Namespace: namespace}]
}

// KnowsObject reports whether the snapshot would hold the object if it existed.
func (s *Snapshot) KnowsObject(key Key) bool {
	if len(s.Files.Elsewhere) > 0 && s.Files.Elsewhere[key.String()] != "" {
		return false
	}
	return s.Knows(key.Kind, key.Namespace) || s.covered[key]
}

// Why says why the snapshot does not know a kind.
func (s *Snapshot) Why(kind Kind) string {
	switch why := s.Unread[kind]; {
	case why != "":
		return why
	case s.Live:
		return fmt.Sprintf("%s was not read there", kind.Name())
	default:
		return fmt.Sprintf("no %s in the input", kind.Name())
	}
}

// WhyNot says why the snapshot does not know an object.
func (s *Snapshot) WhyNot(key Key) string {
	return cmp.Or(s.Files.Elsewhere[key.String()], s.Why(key.Kind))
}

// Now is the time at which the snapshot was taken, or the present if it does not say.
func (s *Snapshot) Now() time.Time {
	if s.Taken.IsZero() {
		return time.Now()
	}
	return s.Taken
}

// HasAutoscalers reports whether the snapshot holds a VPA, an HPA or a ScaledObject.
func (s *Snapshot) HasAutoscalers() bool { return len(s.VPAs)+len(s.HPAs)+len(s.ScaledObjects) > 0 }

// KubernetesBefore reports whether the cluster is known to be older than a version.
func (s *Snapshot) KubernetesBefore(number string) bool {
	v, err := version.ParseGeneric(s.KubernetesVersion)
	return err == nil && v.LessThan(version.MustParseGeneric(number))
}

// Definition returns the CRD of a custom kind, or nil.
func (s *Snapshot) Definition(kind Kind) *CRD { return s.scales[kind] }

// Observed reports whether the objects come from a cluster, as a dump does, and not from manifests.
// Manifests lack what controllers and hooks add later. It takes time in proportion to the workloads.
func (s *Snapshot) Observed() bool {
	if s.Live || len(s.Endpoints) > 0 {
		return true
	}
	for _, pod := range s.Pods {
		if pod.Phase != "" {
			return true
		}
	}
	for _, workload := range s.Workloads {
		if workload.Pods > 0 || !workload.Created.IsZero() {
			return true
		}
	}
	return false
}
