package observe

import (
	"cmp"
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/upgrade"
)

// readRelease finds the damaged revisions, and what the stored manifests hold beyond the record.
func (r *reading) readRelease(ctx context.Context) (err error) {
	if !r.Release.Head.Installed() || r.Release.Current && r.Release.Head.Metadata.GetResourceVersion() == r.soundRevision {
		return nil
	}
	r.Release.Unserved = map[schema.GroupVersionKind]string{}
	for _, head := range slices.Backward(r.Revisions) {
		// Helm works from the newest revision and from the deployed one.
		underWay := !r.Def.BuiltIn() && r.want.Set != nil && head.Begun(r.want.Set.Digest)
		if !underWay && (head.Revision == r.Release.Head.Revision || head.Deployed()) {
			if err := r.readRevision(ctx, head); err != nil {
				return err
			}
		}
	}
	if r.Release.Current {
		r.soundRevision = r.Release.Head.Metadata.GetResourceVersion()
	} else if len(r.Release.Unserved) > 0 {
		r.Release.Secrets, err = helm.Secrets(ctx, r.Cluster, r.Release.Head.Release)
	}
	return err
}

func (r *reading) readRevision(ctx context.Context, head helm.Head) error {
	revision, err := helm.Read(r.Cluster, head)
	if errors.Is(err, helm.ErrDamaged) {
		secret, err := kube.Get(ctx, r.Cluster, head.Secret())
		if secret != nil {
			r.Release.Damaged, r.Release.Current = append(r.Release.Damaged, secret), false
		}
		return err
	}
	if err != nil || r.Release.Current {
		return err
	}
	for _, o := range revision.Objects {
		if err := r.readUnrecorded(ctx, o); err != nil {
			return err
		}
	}
	return nil
}

// readUnrecorded reads an object that only a stored manifest names, such as one that someone's helm upgrade added.
func (r *reading) readUnrecorded(ctx context.Context, stored *kube.Object) error {
	id := kube.Identify(stored)
	// A chart's own CRD may be missing for a moment, which is no reason to drop its objects from a revision.
	apiVersion, unserved := upgrade.Removed(id.APIVersion, id.Kind, r.Kubernetes.Seen)
	if r.Def.BuiltIn() {
		apiVersion, unserved = replacement(r.Cluster, stored, r.Kubernetes)
	}
	if unserved {
		r.Release.Unserved[stored.GroupVersionKind()], id.APIVersion = apiVersion, apiVersion
	}
	known := r.want.Wants(id.ObjectRef) || r.Record.Names(id.ObjectRef)
	if known || id.APIVersion == "" || id.Kind == kube.CRD.Kind {
		return nil
	}
	id.Namespace = cmp.Or(id.Namespace, r.Release.Head.Release.Namespace) // The client ignores it for a kind that has none.
	live, err := kube.Get(ctx, r.Cluster, id)
	if live == nil || r.want.Wants(kube.Ref(live)) || r.Record.Names(kube.Ref(live)) {
		return err
	}
	if owner, owned := helm.Owner(live); !owned || owner == r.Release.Head.Release {
		r.Release.Unrecorded = append(r.Release.Unrecorded, live)
	}
	return nil
}

// replacement reports whether the cluster no longer serves an object's apiVersion, and names its successor, if any.
func replacement(c *kube.Cluster, o *kube.Object, kubernetes Kubernetes) (apiVersion string, unserved bool) {
	if _, known := kube.KnownKind(o.GroupVersionKind()); known {
		return "", false
	}
	if successor, removed := upgrade.Removed(o.GetAPIVersion(), o.GetKind(), kubernetes.Seen); removed {
		return successor, true
	}
	_, err := c.Clientset().Discovery().ServerResourcesForGroupVersion(o.GetAPIVersion())
	return "", apierrors.IsNotFound(err)
}
