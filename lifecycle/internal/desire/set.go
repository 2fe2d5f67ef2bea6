package desire

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire/certs"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// Set is a rendered chart. Nobody may change its objects.
type Set struct {
	Def   *addon.Definition
	Chart helm.Chart
	// Released are the objects of the Helm release, without the certificate's overlay.
	Released []*kube.Object
	// Gated exist only while a proof holds, and so stay out of the release.
	Gated []*kube.Object
	// Digest changes exactly when the release needs a new revision.
	Digest string
	// Lifetime is the certificate's, or zero when none is needed.
	Lifetime time.Duration
	// Declared and Hooks are set for a declared add-on.
	Declared *helm.Declared
	Hooks    []chart.Hook
	// Unserved are the objects whose kind the cluster did not serve when they were rendered.
	Unserved []*kube.Object
	// Sensitive are the texts that came from valuesFrom, and the values that went into a Secret.
	Sensitive []string

	indexed, masked sync.Once
	byRef           map[addon.ObjectRef]*kube.Object
	mask            mask
}

// Render renders a built-in add-on's chart. An error says what is wrong with the values.
func Render(def *addon.Definition, target record.Target) (*Set, error) {
	return renderBuiltIn(def, target, nil)
}

func renderBuiltIn(def *addon.Definition, target record.Target, extra []*kube.Object) (*Set, error) {
	set := &Set{Def: def, Chart: helm.Chart{
		Files:      def.Chart,
		Release:    helm.Name{Namespace: target.Spec.Namespace, Name: def.Release()},
		AppVersion: target.Version,
		Kubernetes: target.Kubernetes,
		Values:     target.Spec.Values,
	}}
	objects, values, err := helm.Render(set.Chart)
	if err != nil {
		return nil, err
	}
	objects, err = chart.Patch(append(objects, extra...), target.Spec.Patches, target.Spec.Namespace)
	if err != nil {
		return nil, err
	}
	kube.Sort(objects)
	for _, o := range objects {
		if WaitsFor(o) == "" {
			set.Released = append(set.Released, o)
			continue
		}
		unstructured.RemoveNestedField(o.Object, "metadata", "annotations", helm.ReleaseNameAnnotation)
		unstructured.RemoveNestedField(o.Object, "metadata", "annotations", helm.ReleaseNamespaceAnnotation)
		kube.Label(o, helm.ManagedByLabel, kube.FieldManager)
		set.Gated = append(set.Gated, o)
	}
	// The values count too, so that `helm get values` and the history never lag behind the intent.
	set.Digest = kube.Digest(set.Released, target.Version, target.Spec.Over(record.Spec{}).Values)
	if def.Certificate != nil && slices.ContainsFunc(set.Released, func(o *kube.Object) bool {
		return kube.Is(o, kube.Service) && o.GetName() == def.Certificate.Service
	}) {
		set.Lifetime, err = lifetime(values)
	}
	return set, err
}

func lifetime(values map[string]any) (time.Duration, error) {
	text, _, _ := unstructured.NestedString(values, "certificates", "lifetime")
	duration, err := time.ParseDuration(text)
	if err != nil || duration < certs.MinLifetime {
		return 0, fmt.Errorf("certificates.lifetime is %q; give a duration between %s and 290 years, such as 8760h", text, certs.MinLifetime)
	}
	return duration, nil
}

// WaitsFor names the proof that an object waits for, if any.
func WaitsFor(o *kube.Object) string { return o.GetAnnotations()[addon.WaitsForAnnotation] }

// Component names the component that an object belongs to, if any.
func Component(o *kube.Object) string { return o.GetLabels()[addon.ComponentLabel] }

// Namespace is where the add-on runs.
func (s *Set) Namespace() string { return s.Chart.Release.Namespace }

// Deployments lists the workloads, one for each component.
func (s *Set) Deployments() []*kube.Object {
	return slices.DeleteFunc(slices.Clone(s.Released), func(o *kube.Object) bool { return !kube.Is(o, kube.Deployment) })
}

// IDs lists every object, the certificate's Secret included.
func (s *Set) IDs() []kube.ID {
	var ids []kube.ID
	for _, o := range slices.Concat(s.Released, s.Gated) {
		ids = append(ids, kube.Identify(o))
	}
	if s.Lifetime > 0 {
		ids = append(ids, s.SecretID())
	}
	return ids
}

// Find returns the rendered object of that name, or nil.
func (s *Set) Find(ref addon.ObjectRef) *kube.Object {
	if s == nil {
		return nil
	}
	s.indexed.Do(func() {
		s.byRef = map[addon.ObjectRef]*kube.Object{}
		for _, o := range slices.Concat(s.Released, s.Gated) {
			s.byRef[kube.Ref(o)] = o
		}
	})
	return s.byRef[ref]
}

// HooksAt lists the hooks of one stage of an operation, in the order in which they run.
func (s *Set) HooksAt(stage record.Stage, operation record.Operation) []chart.Hook {
	if s == nil {
		return nil
	}
	event := chart.Event(string(stage) + "-" + string(operation))
	return slices.DeleteFunc(slices.Clone(s.Hooks), func(hook chart.Hook) bool { return !slices.Contains(hook.Events, event) })
}

// Ours reports whether addonctl made an object for this add-on, even if someone has since removed some of its marks.
func Ours(def *addon.Definition, o *kube.Object) bool {
	if owner, released := helm.Owner(o); released {
		return owner.Name == def.Release()
	}
	podLabel, _, _ := unstructured.NestedString(o.Object, "spec", "template", "metadata", "labels", addon.AddonLabel)
	return o.GetLabels()[addon.AddonLabel] == def.Name || podLabel == def.Name
}

// fromRevision is the render that a revision stored, whatever this addonctl's chart would make of its values.
func fromRevision(def *addon.Definition, digest string, revision helm.Revision) *Set {
	set := &Set{Def: def, Chart: revision.Chart, Gated: revision.Gated, Digest: digest, Lifetime: revision.Note.CertificateLifetime}
	set.Declared, set.Hooks, set.Sensitive = revision.Note.Declared, revision.Hooks, revision.Note.Sensitive
	for _, o := range revision.Objects {
		if def.BuiltIn() {
			o = withoutCertificate(o)
		}
		set.Released = append(set.Released, o)
	}
	return set
}

// Touches reports whether anything of a component differs between two renderings.
func Touches(before, after *Set, component string) bool {
	if !after.Def.BuiltIn() {
		return before.Digest != after.Digest // Nothing says which of a chart's objects serve which workload.
	}
	of := func(s *Set) []*kube.Object {
		return slices.DeleteFunc(slices.Concat(s.Released, s.Gated), func(o *kube.Object) bool {
			return Component(o) != "" && Component(o) != component
		})
	}
	return kube.Digest(of(before)) != kube.Digest(of(after))
}

// Moves reports whether a component asks the scheduler for something else than before.
func Moves(before, after *Set, component string) bool {
	if !after.Def.BuiltIn() {
		named := func(o *kube.Object) bool { return o.GetName() == component || kube.Ref(o).String() == component }
		return slices.ContainsFunc(after.Released, func(o *kube.Object) bool {
			return named(o) && kube.Digest(o) != kube.Digest(before.Find(kube.Ref(o)))
		})
	}
	placement := func(s *Set) string {
		for _, o := range s.Deployments() {
			if Component(o) != component {
				continue
			}
			spec := kube.As[appsv1.Deployment](o).Spec
			pod := spec.Template.Spec
			var resources []corev1.ResourceRequirements
			for _, container := range pod.Containers {
				resources = append(resources, container.Resources)
			}
			return kube.Digest(spec.Replicas, pod.NodeSelector, pod.Affinity, pod.Tolerations,
				pod.TopologySpreadConstraints, pod.HostNetwork, pod.PriorityClassName, resources)
		}
		return ""
	}
	return placement(before) != placement(after)
}

// IsStorage reports whether deleting an object could lose users' data or objects.
func IsStorage(o *kube.Object) bool {
	kinds := []string{kube.Namespace.Kind, kube.CRD.Kind, kube.Claim.Kind, "PersistentVolume", "VolumeSnapshot", "VolumeSnapshotContent"}
	return slices.Contains(kinds, o.GetKind())
}

// HoldsData is IsStorage, and also holds for an object that the chart asks to keep.
func HoldsData(o *kube.Object) bool {
	return IsStorage(o) || strings.EqualFold(strings.TrimSpace(o.GetAnnotations()[keepAnnotation]), "keep")
}

const keepAnnotation = "helm.sh/resource-policy"

// Expires reports whether an object deletes itself when its work is done, so that its absence is no drift.
func Expires(o *kube.Object) bool {
	_, found, _ := unstructured.NestedFieldNoCopy(o.Object, "spec", "ttlSecondsAfterFinished")
	return found && kube.Is(o, kube.Job)
}
