package charts

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// maxRounds bounds how often Save looks again after a write, its own or another writer's.
const maxRounds = 6

// List returns the stored charts, half-written ones too.
func List(ctx context.Context, c client.Reader) ([]Stored, error) {
	parts, err := listParts(ctx, c, client.HasLabels{chartLabel})
	return summarize(parts), err
}

// Find returns the digest of the chart that a key names, or "". It reads only metadata, so Load may still find the chart damaged.
func Find(ctx context.Context, c client.Reader, key string) (string, error) {
	heads, err := listParts(ctx, c, client.HasLabels{keyLabel(key)})
	found := summarize(heads)
	if len(found) == 0 {
		return "", err
	}
	// A key is on two charts while Save moves it.
	return slices.MaxFunc(found, func(a, b Stored) int { return a.Created.Compare(b.Created) }).Digest, nil
}

// Load returns a chart by its archive's digest, or nil if it is absent or damaged.
func Load(ctx context.Context, c client.Reader, digest string) (*chart.Archive, error) {
	var keys []string
	data, err := join(digest, func(name string) ([]byte, error) {
		part := &corev1.Secret{}
		err := c.Get(ctx, client.ObjectKey{Namespace: kube.HomeNamespace, Name: name}, part)
		keys = append(keys, keysOn(part)...)
		return part.Data[dataKey], client.IgnoreNotFound(err)
	})
	if data == nil {
		return nil, err
	}
	archive, err := chart.Open(data)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(keys, func(key string) bool { return key != digest && strings.HasPrefix(key, digestPrefix) }); i >= 0 {
		archive.ManifestDigest = keys[i]
	}
	return archive, nil
}

// Save stores a chart under its digests and the keys, and writes only what is missing or damaged.
// A key for a source is taken from the chart that had it: a folder's content can change while its version does not.
func Save(ctx context.Context, c client.Client, archive *chart.Archive, keys ...string) error {
	// The holders are listed first, so that two writers do not take a key from each other.
	holders, err := otherHolders(ctx, c, archive.Digest, keys)
	if err == nil {
		err = saveParts(ctx, c, split(archive, keys))
	}
	if err == nil {
		err = takeKeys(ctx, c, holders)
	}
	if err != nil {
		return fmt.Errorf("store the chart %s %s: %w", archive.Name, archive.Version, err)
	}
	return nil
}

// saveParts ends only when it has seen every part in place, because a Delete may run at the same time.
func saveParts(ctx context.Context, c client.Client, parts []*corev1.Secret) error {
	for range maxRounds {
		settled := true
		for _, part := range parts {
			wrote, err := savePart(ctx, c, part)
			settled = settled && !wrote
			if apierrors.IsAlreadyExists(err) || apierrors.IsConflict(err) {
				continue
			}
			if err != nil {
				return err
			}
		}
		if settled {
			return nil
		}
	}
	return fmt.Errorf("something keeps changing the Secret %s/%s or its further parts", kube.HomeNamespace, parts[len(parts)-1].Name)
}

// savePart reports whether the part needed a write.
func savePart(ctx context.Context, c client.Client, want *corev1.Secret) (bool, error) {
	live := &corev1.Secret{}
	err := c.Get(ctx, client.ObjectKeyFromObject(want), live)
	switch {
	case apierrors.IsNotFound(err):
		return true, c.Create(ctx, want.DeepCopy())
	case err != nil:
		return false, err
	case live.DeletionTimestamp != nil:
		return false, fmt.Errorf("the Secret %s/%s is being deleted; remove its finalizers", live.Namespace, live.Name)
	case !bytes.Equal(live.Data[dataKey], want.Data[dataKey]):
		// It is immutable, so it is replaced. Others may rely on its keys.
		addKeys(want, keysOn(live)...)
		if err := c.Delete(ctx, live, client.Preconditions{UID: &live.UID}); client.IgnoreNotFound(err) != nil {
			return true, err
		}
		return true, c.Create(ctx, want.DeepCopy())
	}
	marked := live.DeepCopy()
	metav1.SetMetaDataLabel(&marked.ObjectMeta, chartLabel, want.Labels[chartLabel])
	addKeys(marked, keysOn(want)...)
	if equality.Semantic.DeepEqual(marked.ObjectMeta, live.ObjectMeta) {
		return false, nil
	}
	// Each key is an entry of its own, so the patch keeps those that another writer adds.
	return true, client.IgnoreNotFound(c.Patch(ctx, marked, client.MergeFrom(live)))
}

// holder is the part 0 of another chart that has a key.
type holder struct {
	head *corev1.Secret
	key  string
}

func otherHolders(ctx context.Context, c client.Reader, digest string, keys []string) ([]holder, error) {
	var holders []holder
	for _, key := range keys {
		if key == "" || strings.HasPrefix(key, digestPrefix) {
			continue
		}
		heads, err := listParts(ctx, c, client.HasLabels{keyLabel(key)})
		if err != nil {
			return nil, err
		}
		for _, head := range heads {
			if digestIn(head.Name) != digest {
				holders = append(holders, holder{secretOf(head), key})
			}
		}
	}
	return holders, nil
}

func takeKeys(ctx context.Context, c client.Client, holders []holder) error {
	for _, h := range holders {
		removal := fmt.Appendf(nil, `{"metadata": {"labels": {%[1]q: null}, "annotations": {%[1]q: null}}}`, keyLabel(h.key))
		if err := c.Patch(ctx, h.head, client.RawPatch(types.MergePatchType, removal)); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}

// Delete removes a chart, or what there is of it. It does not wait for finalizers.
func Delete(ctx context.Context, c client.Client, digest string) error {
	parts, err := listParts(ctx, c, client.MatchingLabels{chartLabel: shortDigest(digest)})
	if err != nil {
		return err
	}
	// Part 0 sorts first, so Find never names a chart that is half deleted.
	slices.SortFunc(parts, func(a, b metav1.PartialObjectMetadata) int { return strings.Compare(a.Name, b.Name) })
	for _, part := range parts {
		// A conflict is a part that a Save has written anew.
		err := c.Delete(ctx, secretOf(part), client.Preconditions{UID: &part.UID})
		if client.IgnoreNotFound(err) != nil && !apierrors.IsConflict(err) {
			return err
		}
	}
	return nil
}

func secretOf(part metav1.PartialObjectMetadata) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: part.Namespace, Name: part.Name}}
}

// listParts leaves out a Secret of someone else's that bears our labels, such as a copy.
func listParts(ctx context.Context, c client.Reader, selector client.ListOption) ([]metav1.PartialObjectMetadata, error) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("SecretList"))
	if err := c.List(ctx, list, client.InNamespace(kube.HomeNamespace), selector); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(list.Items, func(part metav1.PartialObjectMetadata) bool { return digestIn(part.Name) == "" }), nil
}
