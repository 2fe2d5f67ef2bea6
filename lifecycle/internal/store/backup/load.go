package backup

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Stored is a backup as the cluster holds it. One that cannot be read has no reason and no objects.
type Stored struct {
	Backup
	// Secrets are the parts that exist, with only their metadata.
	Secrets []*kube.Object
	// Damage is nil for a sound backup, an error for one that cannot be read, and a warning for one that still can.
	Damage *addon.Finding
}

// Readable reports whether the saved objects are known.
func (s Stored) Readable() bool { return s.Damage == nil || s.Damage.Severity != addon.Error }

// IDs lists the backups, oldest first, without reading them.
func IDs(ctx context.Context, c client.Reader) ([]string, error) {
	all, err := index(ctx, c)
	var ids []string
	for _, stored := range all {
		ids = append(ids, stored.ID)
	}
	return ids, err
}

// List reads every backup, oldest first. Damage is no error.
func List(ctx context.Context, c client.Reader) ([]Stored, error) {
	all, err := index(ctx, c)
	if err != nil {
		return nil, err
	}
	return all, readAll(ctx, c, all)
}

// Find reads one backup. Damage is no error, and a backup that is gone counts as damaged.
func Find(ctx context.Context, c client.Reader, id string) (Stored, error) {
	all, err := index(ctx, c)
	if err != nil {
		return Stored{}, err
	}
	stored := Stored{Backup: Backup{ID: id, Addon: addonOf(id)}}
	if i := slices.IndexFunc(all, func(s Stored) bool { return s.ID == id }); i >= 0 {
		stored = all[i]
	}
	err = stored.read(ctx, c)
	return stored, err
}

// Load reads the objects of a backup. For one that cannot be read, the error is a *report.FindingError.
func Load(ctx context.Context, c client.Reader, id string) (Backup, error) {
	stored, err := Find(ctx, c, id)
	if err == nil && !stored.Readable() {
		return Backup{}, &report.FindingError{Finding: *stored.Damage}
	}
	return stored.Backup, err
}

var partName = regexp.MustCompile(`^addonctl-backup-(.+)-\d+$`)

// index groups the Secrets into backups, oldest first. It goes by their names, which unlike labels nobody can change.
func index(ctx context.Context, c client.Reader) ([]Stored, error) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kube.Secret.GroupVersion().WithKind("SecretList"))
	if err := c.List(ctx, list, client.InNamespace(kube.HomeNamespace)); err != nil {
		return nil, fmt.Errorf("list the backups: %w", err)
	}
	var all []Stored
	for _, secret := range list.Items {
		match := partName.FindStringSubmatch(secret.Name)
		if match == nil {
			continue
		}
		id := match[1]
		i := slices.IndexFunc(all, func(s Stored) bool { return s.ID == id })
		if i < 0 {
			i = len(all)
			all = append(all, Stored{Backup: Backup{ID: id, Addon: addonOf(id), Class: Class(secret.Labels[classLabel]), Time: savedAt(&secret)}})
		}
		all[i].Secrets = append(all[i].Secrets, kube.From(&secret, kube.Secret))
	}
	slices.SortFunc(all, func(a, b Stored) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) })
	return all, nil
}

// addonOf takes the digest off an ID.
func addonOf(id string) string {
	if i := strings.LastIndex(id, "-"); i > 0 {
		return id[:i]
	}
	return id
}

func savedAt(part metav1.Object) time.Time {
	if at, err := time.Parse(time.RFC3339Nano, part.GetAnnotations()[timeAnnotation]); err == nil {
		return at
	}
	return part.GetCreationTimestamp().Time
}

func readAll(ctx context.Context, c client.Reader, all []Stored) error {
	for i := range all {
		if err := all[i].read(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// read fills in the content, or the damage. It fails only when the cluster does.
func (s *Stored) read(ctx context.Context, c client.Reader) error {
	format, parts := s.layout()
	if format > Format {
		s.Damage = s.damage(fmt.Sprintf("it has the format %d, and this addonctl reads only format %d", format, Format), "use a newer addonctl")
		return nil
	}
	var payload bytes.Buffer
	for i := range parts {
		var secret corev1.Secret
		key := client.ObjectKey{Namespace: kube.HomeNamespace, Name: secretName(s.ID, i)}
		err := c.Get(ctx, key, &secret)
		if apierrors.IsNotFound(err) {
			s.Damage = s.damage(fmt.Sprintf("its Secret %s is missing", key), "put the Secret back from your own copies")
			return nil
		}
		if err != nil {
			return fmt.Errorf("read backup %s: %w", s.ID, err)
		}
		payload.Write(secret.Data[dataKey])
	}
	content, err := decode(&payload, s.ID)
	if err != nil {
		s.Damage = s.damage("the data in its Secrets was changed: "+err.Error(), "put its Secrets back from your own copies")
		return nil
	}
	content.Time = s.Time
	s.Backup = content
	s.Damage = s.wrongLabels()
	return nil
}

// layout reads the format and the number of parts. Where an annotation is lost it guesses, and gzip's checksum judges the guess.
func (s *Stored) layout() (format, parts int) {
	for _, secret := range s.Secrets {
		annotations := secret.GetAnnotations()
		statedFormat, _ := strconv.Atoi(annotations[formatAnnotation])
		statedParts, _ := strconv.Atoi(annotations[partsAnnotation])
		format, parts = cmp.Or(format, statedFormat), cmp.Or(parts, max(statedParts, 0))
	}
	return format, cmp.Or(parts, len(s.Secrets), 1)
}

func decode(payload io.Reader, id string) (Backup, error) {
	var b Backup
	decompressor, err := gzip.NewReader(payload)
	if err != nil {
		return b, err
	}
	raw, err := io.ReadAll(decompressor)
	if err != nil {
		return b, err
	}
	if err := json.Unmarshal(raw, &b); err != nil {
		// The decoder quotes the object that it stumbled over, which may be a Secret.
		return b, errors.New("it is not the JSON of a backup")
	}
	if b.ID != id || b.Addon == "" || slices.Contains(b.Objects, nil) {
		return b, errors.New("it is not the content of this backup")
	}
	return b, nil
}

func (s *Stored) damage(cause, cure string) *addon.Finding {
	return &addon.Finding{
		Code: addon.BackupDamaged, Severity: addon.Error, Object: s.Ref(), Message: "the backup " + s.ID + " cannot be read: " + cause,
		Remedy: cure + ", or: addonctl backup delete " + shell.Quote(s.ID) + " --yes",
	}
}

func (s *Stored) wrongLabels() *addon.Finding {
	want := labels.Set(s.labels())
	var names []string
	for _, secret := range s.Secrets {
		if !want.AsSelectorPreValidated().Matches(labels.Set(secret.GetLabels())) {
			names = append(names, secret.GetName())
		}
	}
	if len(names) == 0 {
		return nil
	}
	command := []string{"kubectl label secret", strings.Join(names, " "), "-n", kube.HomeNamespace, "--overwrite"}
	for _, key := range []string{idLabel, addonLabel, classLabel} {
		command = append(command, shell.Quote(key+"="+want[key]))
	}
	return &addon.Finding{
		Code: addon.BackupDamaged, Severity: addon.Warning, Object: s.Ref(),
		Message: "the labels of its Secrets were changed; its objects are whole, and can be restored", Remedy: strings.Join(command, " "),
	}
}
