// Package backup saves objects in the cluster before we change or delete them, and puts them back.
package backup

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/object"
)

// Format is the version of the stored form: gzipped JSON, cut into Secrets.
const Format = 1

const (
	idLabel          = "addonctl.dev/backup"
	addonLabel       = "addonctl.dev/backup-of"
	classLabel       = "addonctl.dev/backup-class"
	formatAnnotation = "addonctl.dev/format"
	partsAnnotation  = "addonctl.dev/parts"
	timeAnnotation   = "addonctl.dev/time"
	secretType       = "addonctl.dev/backup"
	dataKey          = "part"
	partBytes        = 768 << 10
)

// Class decides how long a backup is kept.
type Class string

// The classes of backups.
const (
	Routine  Class = "routine"
	Export   Class = "export"
	TakeOver Class = "take-over"
)

// kept is how many backups of a class an add-on keeps. Those of a take-over are never dropped.
var kept = map[Class]int{Routine: 10, Export: 5}

// Backup is a set of saved objects.
type Backup struct {
	ID      string           `json:"id"`
	Addon   string           `json:"addon"`
	Class   Class            `json:"class"`
	Reason  string           `json:"reason"`
	Objects []*object.Object `json:"objects"`
	// Time stays out of the payload, so that saving again after a crash writes the same parts.
	Time time.Time `json:"-"`
}

// New prepares a backup. Its ID follows from the content, so a dry run shows the ID that the real run gives.
func New(addonName string, class Class, reason string, live []*object.Object) Backup {
	b := Backup{Addon: addonName, Class: class, Reason: reason}
	live = slices.Clone(live)
	object.Sort(live)
	live = slices.CompactFunc(live, func(a, b *object.Object) bool { return object.Ref(a) == object.Ref(b) })
	var uids []string
	for _, o := range live {
		saved := object.Portable(o)
		// The status of a built-in object changes by itself and cannot be restored. A checkpoint is all status.
		if _, builtIn := cluster.KnownKind(o.GroupVersionKind()); builtIn {
			delete(saved.Object, "status")
		}
		b.Objects = append(b.Objects, saved)
		uids = append(uids, string(o.GetUID()))
	}
	b.ID = addonName + "-" + object.Digest(b, uids)[:10]
	return b
}

// Ref names the backup in a step.
func (b Backup) Ref() addon.ObjectRef { return addon.ObjectRef{Kind: "Backup", Name: b.ID} }

func secretName(id string, part int) string { return fmt.Sprintf("addonctl-backup-%s-%d", id, part) }

// Save stores the backup, and then drops the oldest ones of its class. Part 0 is written last, and makes it count.
func Save(ctx context.Context, c client.Client, b Backup) error {
	var payload bytes.Buffer
	compressor := gzip.NewWriter(&payload)
	if err := cmp.Or(json.NewEncoder(compressor).Encode(b), compressor.Close()); err != nil {
		return err
	}
	parts := slices.Collect(slices.Chunk(payload.Bytes(), partBytes))
	for i, part := range slices.Backward(parts) {
		secret := &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: cluster.HomeNamespace, Name: secretName(b.ID, i),
				Labels: map[string]string{idLabel: b.ID, addonLabel: b.Addon, classLabel: string(b.Class)},
				Annotations: map[string]string{
					formatAnnotation: strconv.Itoa(Format),
					partsAnnotation:  strconv.Itoa(len(parts)),
					timeAnnotation:   time.Now().UTC().Format(time.RFC3339Nano),
				},
			},
			Type: secretType,
			Data: map[string][]byte{dataKey: part},
		}
		err := c.Create(ctx, secret)
		if apierrors.IsAlreadyExists(err) {
			err = c.Update(ctx, secret)
		}
		if err != nil {
			return err
		}
	}
	return prune(ctx, c, b)
}

func prune(ctx context.Context, c client.Client, newest Backup) error {
	limit, bounded := kept[newest.Class]
	if !bounded {
		return nil
	}
	parts, err := listParts(ctx, c, client.MatchingLabels{addonLabel: newest.Addon, classLabel: string(newest.Class)})
	if err != nil {
		return err
	}
	keep := map[string]bool{newest.ID: true}
	for _, part := range slices.Backward(parts) {
		if id := part.Labels[idLabel]; part.Name == secretName(id, 0) && len(keep) < limit {
			keep[id] = true
		}
	}
	for _, part := range slices.Backward(parts) {
		if !keep[part.Labels[idLabel]] {
			secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: part.Namespace, Name: part.Name}}
			if err := c.Delete(ctx, secret); client.IgnoreNotFound(err) != nil {
				return err
			}
		}
	}
	return nil
}

// listParts lists the Secrets of backups, oldest first.
func listParts(ctx context.Context, c client.Reader, selector client.ListOption) ([]metav1.PartialObjectMetadata, error) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(cluster.Secret.GroupVersion().WithKind("SecretList"))
	if err := c.List(ctx, list, client.InNamespace(cluster.HomeNamespace), selector); err != nil {
		return nil, fmt.Errorf("list the backups: %w", err)
	}
	slices.SortFunc(list.Items, func(a, b metav1.PartialObjectMetadata) int { return savedAt(&a).Compare(savedAt(&b)) })
	return list.Items, nil
}

func savedAt(part metav1.Object) time.Time {
	if at, err := time.Parse(time.RFC3339Nano, part.GetAnnotations()[timeAnnotation]); err == nil {
		return at
	}
	return part.GetCreationTimestamp().Time
}
