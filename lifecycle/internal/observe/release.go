package observe

import (
	"cmp"
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/helm"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/upgrade"
)

// readRelease finds the damaged revisions, and what the stored manifests hold beyond the record.
func (l *look) readRelease(ctx context.Context) error {
	if !l.Head.Installed() || l.Current() && l.Head.ResourceVersion == l.soundRevision {
		return nil
	}
	l.Unserved = map[schema.GroupVersionKind]string{}
	for _, head := range slices.Backward(l.Revisions) {
		if l.Current() && head.Revision < l.Head.Revision {
			l.soundRevision = l.Head.ResourceVersion
			return nil
		}
		if err := l.readRevision(ctx, head); err != nil {
			return err
		}
	}
	var err error
	if l.Current() {
		l.soundRevision = l.Head.ResourceVersion
	} else if len(l.Unserved) > 0 {
		l.ReleaseSecrets, err = helm.Secrets(ctx, l.Cluster, l.Head.Release)
	}
	return err
}

func (l *look) readRevision(ctx context.Context, head helm.Head) error {
	if head.Revision < l.Head.Revision && !head.Deployed() && head.Status != "" {
		return nil
	}
	revision, err := helm.Read(l.Cluster, head)
	if errors.Is(err, helm.ErrDamaged) {
		secret, err := object.Get(ctx, l.Cluster, head.Secret())
		if secret != nil {
			l.Damaged = append(l.Damaged, secret)
		}
		return err
	}
	if err != nil || l.Current() {
		return err
	}
	for _, o := range revision.Objects {
		if err := l.readUnrecorded(ctx, o); err != nil {
			return err
		}
	}
	return nil
}

// readUnrecorded reads an object that only a stored manifest names, such as one that someone's helm upgrade added.
func (l *look) readUnrecorded(ctx context.Context, stored *object.Object) error {
	id := object.Identify(stored)
	if apiVersion, unserved := replacement(l.Cluster, stored, l.Kubernetes); unserved {
		l.Unserved[stored.GroupVersionKind()], id.APIVersion = apiVersion, apiVersion
	}
	named := func(other object.ID) bool { return other.ObjectRef == id.ObjectRef }
	known := slices.ContainsFunc(l.Record.Objects, named) || l.Goal.Set != nil && slices.ContainsFunc(l.Goal.Set.IDs(), named)
	if known || id.APIVersion == "" || id.Kind == cluster.CRD.Kind || stored.GetAnnotations()["helm.sh/resource-policy"] == "keep" {
		return nil
	}
	id.Namespace = cmp.Or(id.Namespace, l.Head.Release.Namespace) // The client ignores it for a kind that has none.
	live, err := object.Get(ctx, l.Cluster, id)
	if live == nil {
		return err
	}
	if owner, owned := helm.Owner(live); !owned || owner == l.Head.Release {
		l.Unrecorded = append(l.Unrecorded, live)
	}
	return nil
}

// replacement reports whether the cluster no longer serves an object's apiVersion, and names its successor, if any.
func replacement(c *cluster.Cluster, o *object.Object, kubernetes Kubernetes) (apiVersion string, unserved bool) {
	if _, known := cluster.KnownKind(o.GroupVersionKind()); known {
		return "", false
	}
	if successor, removed := upgrade.Removed(o.GetAPIVersion(), o.GetKind(), kubernetes.Seen); removed {
		return successor, true
	}
	_, err := c.Clientset().Discovery().ServerResourcesForGroupVersion(o.GetAPIVersion())
	return "", apierrors.IsNotFound(err)
}

// unservedIn maps each kind in a manifest that the cluster no longer serves to its new apiVersion, or to "".
func unservedIn(c *cluster.Cluster, manifest []*object.Object, kubernetes Kubernetes) map[schema.GroupVersionKind]string {
	unserved := map[schema.GroupVersionKind]string{}
	for _, o := range manifest {
		if apiVersion, gone := replacement(c, o, kubernetes); gone {
			unserved[o.GroupVersionKind()] = apiVersion
		}
	}
	return unserved
}
