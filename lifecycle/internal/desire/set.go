package desire

import (
	"slices"
	"sync"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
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
	// Notes say what a built-in chart had to leave out on this cluster.
	Notes []addon.Finding
	// Sensitive are the texts that came from valuesFrom, and the values that went into a Secret.
	Sensitive []string

	indexed, masked sync.Once
	byRef           map[addon.ObjectRef]*kube.Object
	mask            mask
}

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
