package helm

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"helm.sh/helm/v3/pkg/release"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// stampLabel includes the revision, because Helm copies labels to revisions that someone else makes.
const stampLabel = "addonctl.dev/stamp"

// serialLabel holds the record's serial number at the time of the revision.
const serialLabel = "addonctl.dev/serial"

// chartLabel names the stored chart that a revision was rendered from, which must stay for as long as the revision does.
const chartLabel = "addonctl.dev/rendered-from"

// chartLabelValue shortens a digest to what a label can hold.
func chartLabelValue(digest string) string {
	return fmt.Sprintf("%.40s", strings.TrimPrefix(digest, "sha256:"))
}

// ChartsInUse returns a test for whether any revision in the namespace names a chart. No namespace means all.
func ChartsInUse(ctx context.Context, c client.Reader, namespace string) (func(digest string) bool, error) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kube.Secret.GroupVersion().WithKind("SecretList"))
	err := c.List(ctx, list, client.InNamespace(namespace), client.MatchingLabels{"owner": "helm"}, client.HasLabels{chartLabel})
	return func(digest string) bool {
		label := chartLabelValue(digest)
		return slices.ContainsFunc(list.Items, func(s metav1.PartialObjectMetadata) bool { return s.Labels[chartLabel] == label })
	}, err
}

// MadeFor names the add-on for which addonctl made any of the revisions, or is empty.
func MadeFor(heads []Head) string {
	for _, head := range slices.Backward(heads) {
		// Helm copies our labels to the revisions that follow, and may have pruned ours since.
		if head.Stamp != "" {
			return head.Metadata.GetLabels()[addon.AddonLabel]
		}
	}
	return ""
}

// EverDeployed reports whether a release has been installed whole, so that its next change is an upgrade.
func EverDeployed(heads []Head) bool {
	return Last(heads).Installed() && slices.ContainsFunc(heads, func(h Head) bool {
		return h.Deployed() || h.Status == release.StatusSuperseded.String()
	})
}

func stamp(digest string, revision int) string { return digest + "-" + strconv.Itoa(revision) }

// Ref names a release in a finding or a step.
func (n Name) Ref() addon.ObjectRef {
	return addon.ObjectRef{Kind: "Release", Namespace: n.Namespace, Name: n.Name}
}

// Owner returns the release that an object's annotations name.
func Owner(o metav1.Object) (Name, bool) {
	annotations := o.GetAnnotations()
	name := Name{annotations[ReleaseNamespaceAnnotation], annotations[ReleaseNameAnnotation]}
	return name, name.Name != "" && name.Namespace != ""
}

// Head is what the labels of a revision's Secret say, without its body. The zero Head is no release.
type Head struct {
	Release  Name
	Revision int
	Status   string
	Modified time.Time
	Stamp    string
	Serial   int
	// Metadata is the Secret, without its data.
	Metadata *kube.Object
}

// Installed reports whether the release exists and was not uninstalled.
func (h Head) Installed() bool {
	return h.Revision > 0 && h.Status != release.StatusUninstalled.String()
}

// InFlight reports whether a run is under way, or died.
func (h Head) InFlight() bool {
	status := release.Status(h.Status)
	return status.IsPending() || status == release.StatusUninstalling
}

// Grace is how long a revision in flight that is not ours may be someone's live helm run.
const Grace = 5 * time.Minute

// Stamped reports whether addonctl made this revision.
func (h Head) Stamped() bool { return strings.HasSuffix(h.Stamp, stamp("", h.Revision)) }

// Digest identifies the render of a revision that addonctl made. It is empty for any other.
func (h Head) Digest() string {
	if !h.Stamped() {
		return ""
	}
	return strings.TrimSuffix(h.Stamp, stamp("", h.Revision))
}

// Secret names the Secret that holds the revision.
func (h Head) Secret() kube.ID { return kube.Identify(h.Metadata) }

// Deployed reports whether the last run finished.
func (h Head) Deployed() bool { return h.Status == release.StatusDeployed.String() }

// Begun reports whether this revision is ours, pending, and holds the render with that digest.
func (h Head) Begun(digest string) bool { return h.InFlight() && h.Stamp == stamp(digest, h.Revision) }

// Holds reports whether we deployed this revision, from objects with that digest.
func (h Head) Holds(digest string) bool { return h.Deployed() && h.Stamp == stamp(digest, h.Revision) }

// Secrets reads the Secrets that hold a release, for a backup.
func Secrets(ctx context.Context, c client.Reader, name Name) ([]*kube.Object, error) {
	return kube.List(ctx, c, kube.Secret.GroupVersionKind, client.InNamespace(name.Namespace), named(name.Name))
}

// named selects the Secrets or ConfigMaps of the releases with that name.
func named(name string) client.MatchingLabels {
	return client.MatchingLabels{"owner": "helm", "name": name}
}

// Heads lists the revisions of a release, oldest first. With no namespace it looks in all of them.
func Heads(ctx context.Context, c client.Reader, name Name) ([]Head, error) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kube.Secret.GroupVersion().WithKind("SecretList"))
	err := c.List(ctx, list, client.InNamespace(name.Namespace), named(name.Name))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", name.Ref(), err)
	}
	var heads []Head
	for _, secret := range list.Items {
		if head, isRevision := headOf(&secret, Name{secret.Namespace, name.Name}); isRevision {
			heads = append(heads, head)
		}
	}
	slices.SortFunc(heads, func(a, b Head) int { return a.Revision - b.Revision })
	return heads, nil
}

func headOf(secret *metav1.PartialObjectMetadata, name Name) (head Head, isRevision bool) {
	revision, err := strconv.Atoi(strings.TrimPrefix(path.Ext(secret.Name), ".v"))
	modified := secret.CreationTimestamp.Time
	for _, label := range []string{"createdAt", "modifiedAt"} {
		if seconds, err := strconv.ParseInt(secret.Labels[label], 10, 64); err == nil {
			modified = time.Unix(seconds, 0)
		}
	}
	head = Head{
		Release: name, Revision: revision, Status: secret.Labels["status"],
		Modified: modified, Stamp: secret.Labels[stampLabel], Metadata: kube.From(secret, kube.Secret),
	}
	head.Serial, _ = strconv.Atoi(secret.Labels[serialLabel]) // Revisions of format 1 have none.
	return head, err == nil
}
