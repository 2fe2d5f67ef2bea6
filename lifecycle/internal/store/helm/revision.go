package helm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"helm.sh/helm/v3/pkg/release"
	"helm.sh/helm/v3/pkg/storage"
	"helm.sh/helm/v3/pkg/storage/driver"

	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// ErrDamaged says that the Secret of a revision holds no release that can be read.
var ErrDamaged = errors.New("its content is damaged")

// Revision is the body of a revision: all that is needed to deploy it again.
type Revision struct {
	Chart Chart
	Note  Note
	// Objects are those of the manifest, and Gated those of the note.
	Objects, Gated []*kube.Object
	Hooks          []chart.Hook
	// Manifest is the text that Objects come from.
	Manifest string
}

// Read reads the body of one revision.
func Read(c *kube.Cluster, head Head) (Revision, error) {
	if head.Metadata == nil {
		return Revision{}, ErrDamaged
	}
	// Helm's Get returns damage and a failed request as the same type of error. Its Query passes over damage.
	found, err := store(c, head.Metadata.GetNamespace()).Query(map[string]string{
		"owner": "helm", "name": head.Release.Name, "version": strconv.Itoa(head.Revision),
	})
	if err != nil && !errors.Is(err, driver.ErrReleaseNotFound) {
		return Revision{}, fmt.Errorf("read %s: %w", head.Release.Ref(), err)
	}
	stored := cmp.Or(found...)
	if stored == nil || stored.Info == nil || stored.Chart == nil || stored.Chart.Metadata == nil ||
		stored.Version != head.Revision || stored.Name != head.Release.Name {
		return Revision{}, ErrDamaged
	}
	note := describe([]*release.Release{stored})[0].Note
	objects, objectsErr := parse(stored.Manifest)
	gated, gatedErr := parse(note.Gated)
	hooks, hooksErr := fromHelmHooks(stored.Hooks)
	if objectsErr != nil || gatedErr != nil || hooksErr != nil {
		return Revision{}, ErrDamaged
	}
	source := Chart{
		Release: head.Release, AppVersion: stored.Chart.AppVersion(), Kubernetes: note.Kubernetes, Values: stored.Config, stored: stored.Chart,
	}
	return Revision{Chart: source, Note: note, Objects: objects, Gated: gated, Hooks: hooks, Manifest: stored.Manifest}, nil
}

// MarkFailed ends a revision whose run died, so that Helm accepts the next one.
func MarkFailed(ctx context.Context, c *kube.Cluster, head Head) error {
	return setStatus(ctx, c, head, release.StatusFailed)
}

// setStatus keeps the fields that only a later Helm knows. Of a damaged revision it changes only the label.
func setStatus(ctx context.Context, c *kube.Cluster, head Head, status release.Status) error {
	secret, err := kube.Get(ctx, c, head.Secret())
	if secret == nil {
		return err
	}
	if decoded := decodeRecord(secret); decoded.fields != nil {
		if changed, err := decoded.with(status.String(), "info", "status"); err == nil {
			secret = changed
		}
	}
	kube.Label(secret, "status", status.String())
	kube.Label(secret, "modifiedAt", strconv.FormatInt(c.Now().Unix(), 10))
	return c.Update(ctx, secret)
}

func update(c *kube.Cluster, stored *release.Release, status release.Status) error {
	stored.Info.Status = status
	stored.Labels["modifiedAt"] = strconv.FormatInt(c.Now().Unix(), 10)
	return store(c, stored.Namespace).Update(stored)
}

func store(c *kube.Cluster, namespace string) *storage.Storage {
	return storage.Init(driver.NewSecrets(c.Clientset().CoreV1().Secrets(namespace)))
}
