package adopt

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/helm"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/record"
)

// Closure is all that an earlier install consists of.
type Closure struct {
	Objects  []record.OldObject
	Releases []record.OldRelease
	// Saved are the live objects, and the releases' Secrets, for the backup.
	Saved []*object.Object
}

// Close gathers the earlier install: its workloads and webhooks, what only they use, and their releases.
func (s *Scene) Close(ctx context.Context, c *cluster.Cluster, set *desired.Set) (Closure, error) {
	var out Closure
	add := func(o *object.Object, old record.OldObject) {
		if o == nil || desired.Ours(s.Def, o) || slices.ContainsFunc(out.Objects, func(seen record.OldObject) bool { return seen.UID == o.GetUID() }) {
			return
		}
		old.ID, old.UID = object.Identify(o), o.GetUID()
		// Webhooks and bypasses go before the proof, and perhaps only in part.
		early := object.Is(o, cluster.MutatingWebhook) || slices.ContainsFunc(s.Bypasses, func(r Removal) bool { return r.Live.GetUID() == o.GetUID() })
		old.Retire = !early && !slices.Contains(set.IDs(), old.ID)
		out.Objects, out.Saved = append(out.Objects, old), append(out.Saved, o)
	}
	for _, part := range s.replaced() {
		add(part.Object(), record.OldObject{StopOrder: part.StopOrder, Pods: metav1.FormatLabelSelector(part.Deployment.Spec.Selector)})
	}
	used, err := s.usedBy(ctx, c)
	if err != nil {
		return out, err
	}
	for _, o := range slices.Concat(s.Webhooks, s.Namesakes, used.byOld) {
		add(o, record.OldObject{})
	}
	for _, bypass := range s.Bypasses {
		add(bypass.Live, record.OldObject{})
	}
	for _, name := range slices.SortedFunc(maps.Keys(s.Releases), func(a, b helm.Name) int { return cmp.Compare(a.Ref().String(), b.Ref().String()) }) {
		manifest := s.Releases[name]
		shared := slices.ContainsFunc(manifest, func(o *object.Object) bool { return !s.belongsToInstall(o) })
		out.Releases = append(out.Releases, record.OldRelease{Namespace: name.Namespace, Name: name.Name, Shared: shared})
		secrets, err := helm.Secrets(ctx, c, name)
		if err != nil {
			return out, err
		}
		out.Saved = append(out.Saved, secrets...)
		for _, listed := range manifest {
			if shared || s.outlives(listed) || used.byOthers[object.Ref(listed)] {
				continue
			}
			live, err := object.Get(ctx, c, object.Identify(listed))
			if err != nil {
				return out, err
			}
			if live != nil {
				if owner, _ := helm.Owner(live); owner == name {
					add(live, record.OldObject{})
				}
			}
		}
	}
	return out, nil
}

// installKinds are what a chart of a controller holds beside its workloads.
var installKinds = []string{
	"ServiceAccount", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding", "Service", "Secret", "PodDisruptionBudget",
	"APIService", "NetworkPolicy", "PodSecurityPolicy", "ServiceMonitor", "PodMonitor", "PrometheusRule", "Certificate", "Issuer",
	"FlowSchema", "PriorityLevelConfiguration", "ConfigMap",
}

// belongsToInstall is false for what shows that a release also runs something else.
func (s *Scene) belongsToInstall(o *object.Object) bool {
	return s.isOurSoftware(o) || s.outlives(o) || slices.Contains(installKinds, o.GetKind())
}

// outlives reports whether an object stays when its install goes: a Namespace, our CRDs, and users' objects of them.
func (s *Scene) outlives(o *object.Object) bool {
	return object.Is(o, cluster.Namespace) || slices.ContainsFunc(s.CRDs, func(crd *object.Object) bool {
		_, group, _ := strings.Cut(crd.GetName(), ".")
		return object.Ref(o) == object.Ref(crd) || o.GroupVersionKind().Group == group
	})
}

// Taken lists what a shared release must forget: the old install's objects and the CRDs.
func Taken(consent *record.TakeOver, crds []string) []addon.ObjectRef {
	var refs []addon.ObjectRef
	for _, old := range consent.Objects {
		refs = append(refs, old.ObjectRef)
	}
	for _, name := range crds {
		refs = append(refs, addon.ObjectRef{Kind: cluster.CRD.Kind, Name: name})
	}
	return refs
}
