package adopt

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

// readReleases looks for the release that each object's annotations name.
func (s *Inventory) readReleases(ctx context.Context, c client.Reader, owned []*kube.Object) error {
	s.Releases = map[helm.Name]helm.Release{}
	for _, o := range owned {
		name, released := helm.Owner(o)
		if _, known := s.Releases[name]; !released || known {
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
		s.Releases[name] = found
	}
	for _, crd := range s.CRDs {
		// An uninstall leaves only a CRD that it is told to keep. Any other still has its release, where we may not look.
		name, _ := helm.Owner(crd)
		found := s.Releases[name]
		if found.Refusal != nil && !s.installed(crd) && crd.GetAnnotations()[keepAnnotation] != "keep" {
			return found.Refusal
		}
	}
	return nil
}

// manifest returns the objects of the release that owns an object. It is nil unless that release is installed and can be read.
func (s *Inventory) manifest(o metav1.Object) []*kube.Object {
	name, _ := helm.Owner(o)
	return s.Releases[name].Manifest
}

// installed reports whether an object's release may still be upgraded or uninstalled.
func (s *Inventory) installed(o metav1.Object) bool {
	name, released := helm.Owner(o)
	return released && (s.manifest(o) != nil || s.unreadable(name) != "")
}

// unreadable says why a release that cannot be read does not count as gone, if it does not.
func (s *Inventory) unreadable(name helm.Name) string {
	switch found := s.Releases[name]; {
	case found.Manifest != nil:
		return ""
	case len(found.Damaged) > 0:
		return fmt.Sprintf("its record, the %s, is damaged", found.Damaged[0])
	case s.stillRuns(name):
		return "its workloads run, and no record of it is found, as with Helm's SQL driver"
	}
	return ""
}

func (s *Inventory) stillRuns(name helm.Name) bool {
	return slices.ContainsFunc(s.OtherWorkloads, func(b OtherWorkload) bool { return b.Scaled && b.Release == name }) ||
		slices.ContainsFunc(s.replaced(), func(part Part) bool {
			owner, _ := helm.Owner(part.Deployment)
			return owner == name && scaled(part.Deployment) && !s.idleNamesake(part)
		})
}

// idleNamesake reports whether ours can take a workload's place at no loss: it has our name, and serves nobody.
func (s *Inventory) idleNamesake(part Part) bool {
	ref := kube.Named(kube.Deployment, part.Deployment.Namespace, part.Deployment.Name).ObjectRef
	return s.hasOurName(ref) && part.Deployment.Status.AvailableReplicas == 0
}
