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
	"addonctl.dev/addonctl/lifecycle/internal/kube"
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

// Backup is a set of saved objects.
type Backup struct {
	ID      string         `json:"id"`
	Addon   string         `json:"addon"`
	Class   Class          `json:"class"`
	Reason  string         `json:"reason"`
	Objects []*kube.Object `json:"objects"`
	// Time stays out of the payload, so that saving again after a crash writes the same parts.
	Time time.Time `json:"-"`
}

// New prepares a backup. Its ID follows from the content, so a dry run shows the ID that the real run gives.
func New(addonName string, class Class, reason string, live []*kube.Object) Backup {
	b := Backup{Addon: addonName, Class: class, Reason: reason}
	live = slices.Clone(live)
	kube.Sort(live)
	live = slices.CompactFunc(live, func(a, b *kube.Object) bool { return kube.Ref(a) == kube.Ref(b) })
	var uids []string
	for _, o := range live {
		saved := kube.Portable(o)
		// The status of a built-in object changes by itself and cannot be restored. A checkpoint is all status.
		if _, builtIn := kube.KnownKind(o.GroupVersionKind()); builtIn {
			delete(saved.Object, "status")
		}
		b.Objects = append(b.Objects, saved)
		uids = append(uids, string(o.GetUID()))
	}
	b.ID = addonName + "-" + kube.Digest(b, uids)[:10]
	return b
}

// Ref names the backup in a step.
func (b Backup) Ref() addon.ObjectRef { return addon.ObjectRef{Kind: "Backup", Name: b.ID} }

func secretName(id string, part int) string { return fmt.Sprintf("addonctl-backup-%s-%d", id, part) }

func (b Backup) labels() map[string]string {
	return map[string]string{idLabel: b.ID, addonLabel: b.Addon, classLabel: string(b.Class)}
}

// Save stores the backup. Part 0 is written last, and makes it whole.
func Save(ctx context.Context, c *kube.Cluster, b Backup) error {
	var payload bytes.Buffer
	compressor := gzip.NewWriter(&payload)
	if err := cmp.Or(json.NewEncoder(compressor).Encode(b), compressor.Close()); err != nil {
		return err
	}
	parts := slices.Collect(slices.Chunk(payload.Bytes(), partBytes))
	for i, part := range slices.Backward(parts) {
		secret := &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: kube.HomeNamespace, Name: secretName(b.ID, i), Labels: b.labels(),
				Annotations: map[string]string{
					formatAnnotation: strconv.Itoa(Format),
					partsAnnotation:  strconv.Itoa(len(parts)),
					timeAnnotation:   c.Now().UTC().Format(time.RFC3339Nano),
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
		if secret.DeletionTimestamp != nil {
			return fmt.Errorf("the Secret %s/%s is being deleted", secret.Namespace, secret.Name)
		}
	}
	return nil
}

// Delete removes the Secrets of a backup. It does not wait for their finalizers.
func Delete(ctx context.Context, c client.Client, stored Stored) error {
	for _, secret := range stored.Secrets {
		if err := kube.Delete(ctx, c, secret); err != nil {
			return err
		}
	}
	return nil
}
