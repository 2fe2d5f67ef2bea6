package helm

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// movedAnnotation is on the copy of a record that another namespace had stored, with the UID of the original.
const movedAnnotation = "addonctl.dev/moved-from"

// UID identifies a revision. It stays the same when the record moves to the release's namespace.
func (h Head) UID() types.UID {
	return cmp.Or(types.UID(h.Metadata.GetAnnotations()[movedAnnotation]), h.Metadata.GetUID())
}

// Located is a release with the places of its records.
type Located struct {
	// Heads are its revisions, oldest first. Each names the namespace that the release runs in, wherever its record is.
	Heads []Head
	// Strays are the records that another namespace stores, as Flux's storageNamespace makes them. The oldest comes first.
	Strays []*kube.Object
}

// Locate finds the releases with a name in the Secrets of every namespace. With a namespace, it finds the one that runs there.
func Locate(ctx context.Context, c client.Reader, name Name) ([]Located, error) {
	records, err := listRecords(ctx, c, kube.Secret, metav1.NamespaceAll, name.Name)
	if apierrors.IsForbidden(err) && name.Namespace != "" {
		records, err = listRecords(ctx, c, kube.Secret, name.Namespace, name.Name)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", name.Ref(), err)
	}
	slices.SortStableFunc(records, func(a, b record) int { return a.revision() - b.revision() })
	// A damaged record does not say where its release runs, but those beside it do.
	runsIn := map[string]string{}
	for _, r := range records {
		runsIn[r.stored.GetNamespace()] = cmp.Or(r.release().Namespace, runsIn[r.stored.GetNamespace()])
	}
	byNamespace := map[string][]record{}
	for _, r := range records {
		namespace := cmp.Or(runsIn[r.stored.GetNamespace()], r.stored.GetNamespace())
		byNamespace[namespace] = append(byNamespace[namespace], r)
	}
	var found []Located
	for namespace, history := range byNamespace {
		if name.Namespace == "" || namespace == name.Namespace {
			found = append(found, locate(Name{namespace, name.Name}, history))
		}
	}
	return found, nil
}

func locate(name Name, history []record) Located {
	var own, elsewhere []Head
	var located Located
	for _, r := range history {
		head, isRevision := headOf(kube.As[metav1.PartialObjectMetadata](r.stored), name)
		switch {
		case !isRevision:
		case r.stored.GetNamespace() == name.Namespace:
			own = append(own, head)
		default:
			elsewhere, located.Strays = append(elsewhere, head), append(located.Strays, r.stored)
		}
	}
	// Unless a move was interrupted, the records elsewhere are another history than the one that Helm finds.
	if len(own) > 0 && !slices.ContainsFunc(own, func(h Head) bool { return h.UID() != h.Metadata.GetUID() }) {
		return Located{Heads: own}
	}
	located.Heads = slices.Concat(own, elsewhere)
	slices.SortStableFunc(located.Heads, func(a, b Head) int { return a.Revision - b.Revision })
	located.Heads = slices.CompactFunc(located.Heads, func(a, b Head) bool { return a.Revision == b.Revision })
	return located
}

// Copies returns the records that the release's own namespace lacks. The newest comes first, so that no older one is ever in force.
func (l Located) Copies() []*kube.Object {
	var copies []*kube.Object
	for _, head := range slices.Backward(l.Heads) {
		i := slices.IndexFunc(l.Strays, func(stray *kube.Object) bool { return stray.GetUID() == head.Metadata.GetUID() })
		if i < 0 {
			continue
		}
		moved := kube.Content(l.Strays[i])
		moved.SetNamespace(head.Release.Namespace)
		moved.SetOwnerReferences(nil)
		kube.Annotate(moved, movedAnnotation, string(head.UID()))
		copies = append(copies, moved)
	}
	return copies
}

// AfterMove returns the revisions as they are once their records are in the release's own namespace.
func (l Located) AfterMove() []Head {
	heads := slices.Clone(l.Heads)
	for i, head := range heads {
		heads[i].Metadata = head.Metadata.DeepCopy()
		heads[i].Metadata.SetNamespace(head.Release.Namespace)
	}
	return heads
}
