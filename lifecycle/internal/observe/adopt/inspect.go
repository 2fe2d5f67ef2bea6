package adopt

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

// Inspect completes the inventory with the objects that have our names, and with who owns and serves them.
func (inv *Inventory) Inspect(ctx context.Context, c client.Reader, set *desire.Set, sameNames, crds []*kube.Object) error {
	inv.SameNames, inv.CRDs = sameNames, crds
	if err := inv.readBackends(ctx, c, sameNames); err != nil {
		return err
	}
	candidates := slices.Concat(sameNames, inv.Webhooks, crds)
	for _, part := range inv.replaced() {
		candidates = append(candidates, part.Object())
	}
	if err := inv.readReleases(ctx, c, candidates); err != nil {
		return err
	}
	if set == nil {
		return nil
	}
	return inv.findBypasses(ctx, c, set)
}

func (inv *Inventory) readBackends(ctx context.Context, c client.Reader, objects []*kube.Object) error {
	var services []addon.ObjectRef
	for _, o := range objects {
		services = append(services, servicesOf(o)...)
	}
	if inv.Backends == nil {
		inv.Backends = map[addon.ObjectRef]Backend{}
	}
	for _, ref := range services {
		if _, known := inv.Backends[ref]; known || ref.Name == "" {
			continue
		}
		backend, err := inv.Backend(ctx, c, ref)
		if err != nil {
			return fmt.Errorf("look behind %s: %w", ref, err)
		}
		inv.Backends[ref] = backend
	}
	return nil
}

// readReleases looks for the release that each object's annotations name.
func (inv *Inventory) readReleases(ctx context.Context, c client.Reader, owned []*kube.Object) error {
	inv.Releases = map[helm.Name]helm.Release{}
	for _, o := range owned {
		name, released := helm.Owner(o)
		if _, known := inv.Releases[name]; !released || known {
			continue
		}
		found, err := helm.Find(ctx, c, name)
		// The manager may read Secrets only in some namespaces, but may ask whether any other exists.
		if apierrors.IsForbidden(err) && apierrors.IsNotFound(c.Get(ctx, client.ObjectKey{Name: name.Namespace}, &corev1.Namespace{})) {
			err = nil
		}
		if err != nil {
			return err
		}
		inv.Releases[name] = found
	}
	for _, crd := range inv.CRDs {
		// An uninstall leaves only a CRD that it is told to keep. Any other still has its release, where we may not look.
		name, _ := helm.Owner(crd)
		found := inv.Releases[name]
		if found.Refusal != nil && !inv.installed(crd) && crd.GetAnnotations()[helm.KeepAnnotation] != "keep" {
			return found.Refusal
		}
	}
	return nil
}

// manifest returns the objects of the release that owns an object. It is nil unless that release is installed and can be read.
func (inv *Inventory) manifest(o metav1.Object) []*kube.Object {
	name, _ := helm.Owner(o)
	return inv.Releases[name].Manifest
}

// installed reports whether an object's release may still be upgraded or uninstalled.
func (inv *Inventory) installed(o metav1.Object) bool {
	name, released := helm.Owner(o)
	return released && (inv.manifest(o) != nil || inv.unreadable(name) != "")
}

// unreadable says why a release that cannot be read does not count as gone, if it does not.
func (inv *Inventory) unreadable(name helm.Name) string {
	switch found := inv.Releases[name]; {
	case found.Manifest != nil:
		return ""
	case len(found.Damaged) > 0:
		return fmt.Sprintf("its record, the %s, is damaged", found.Damaged[0])
	case inv.stillRuns(name):
		return "its workloads run, and no record of it is found, as with Helm's SQL driver"
	}
	return ""
}

func (inv *Inventory) stillRuns(name helm.Name) bool {
	return slices.ContainsFunc(inv.OtherWorkloads, func(b OtherWorkload) bool { return b.Scaled && b.Release == name }) ||
		slices.ContainsFunc(inv.replaced(), func(part Part) bool {
			owner, _ := helm.Owner(part.Deployment)
			return owner == name && scaled(part.Deployment) && !inv.idleWithOurName(part)
		})
}

// idleWithOurName reports whether ours can take a workload's place at no loss: it has our name, and serves nobody.
func (inv *Inventory) idleWithOurName(part Part) bool {
	ref := kube.Named(kube.Deployment, part.Deployment.Namespace, part.Deployment.Name).ObjectRef
	return inv.hasOurName(ref) && part.Deployment.Status.AvailableReplicas == 0
}
