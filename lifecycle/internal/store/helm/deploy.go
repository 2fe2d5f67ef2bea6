package helm

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/release"
	"helm.sh/helm/v3/pkg/storage/driver"
	helmtime "helm.sh/helm/v3/pkg/time"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

const maxHistory = 10

// Deployment is one new revision of a release.
type Deployment struct {
	Chart Chart
	Addon string
	// Earlier are the revisions that exist, oldest first.
	Earlier []Head
	// Objects are the manifest, and Gated go into the note.
	Objects, Gated []*kube.Object
	Hooks          []chart.Hook
	// Digest identifies the objects, whatever certificate they carry.
	Digest string
	Serial int
	Note   Note
	// Failed lists the earlier revisions that did not work.
	Failed []int
	// Keep lists the digests that a rollback may need. Their newest revisions are not pruned.
	Keep []string
}

// Last is the newest of the revisions, or the zero Head.
func Last(heads []Head) Head {
	if len(heads) == 0 {
		return Head{}
	}
	return heads[len(heads)-1]
}

// Newest is the newest of the revisions that hold the render with that digest, or the zero Head.
func Newest(heads []Head, digest string) Head {
	return Last(slices.DeleteFunc(slices.Clone(heads), func(h Head) bool { return digest == "" || h.Digest() != digest }))
}

// CheckSize refuses a revision that no Secret can hold.
func (d Deployment) CheckSize() error {
	revision, err := d.pending(time.Time{})
	if err != nil {
		return err
	}
	raw, err := json.Marshal(revision)
	if err != nil || base64.StdEncoding.EncodedLen(len(raw)) < corev1.MaxSecretSize {
		return err
	}
	var packed bytes.Buffer
	compressor, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // Helm's level is valid.
	if _, err := compressor.Write(raw); errors.Join(err, compressor.Close()) != nil {
		return err
	}
	if size := base64.StdEncoding.EncodedLen(packed.Len()); size > corev1.MaxSecretSize {
		return fmt.Errorf("its revision takes %d KiB when compressed, and a Secret holds %d KiB", size>>10, corev1.MaxSecretSize>>10)
	}
	return nil
}

// Begin stores a revision as pending. Any process can finish it.
func Begin(ctx context.Context, c *kube.Cluster, d Deployment) error {
	revision, err := d.pending(c.Now())
	if err != nil {
		return err
	}
	return create(ctx, c, revision)
}

// Finish marks the revision that Begin has stored as deployed.
func Finish(ctx context.Context, c *kube.Cluster, d Deployment) error {
	if err := d.supersede(ctx, c); err != nil {
		return err
	}
	name := fmt.Sprintf("sh.helm.release.v1.%s.v%d", d.Chart.Release.Name, Last(d.Earlier).Revision+1)
	return setStatus(ctx, c, Head{Metadata: kube.Named(kube.Secret, d.Chart.Release.Namespace, name).Empty()}, release.StatusDeployed)
}

// Deploy stores a revision as Helm does: pending, then deployed or failed. In between, write brings the objects about.
func Deploy(ctx context.Context, c *kube.Cluster, d Deployment, write func() error) error {
	revision, err := d.pending(c.Now())
	if err != nil {
		return err
	}
	if err := create(ctx, c, revision); err != nil {
		return err
	}
	if err := write(); err != nil {
		_ = update(c, revision, release.StatusFailed) // If this fails too, the next pass ends the revision.
		return err
	}
	// The new revision comes last: once it is deployed, no pass looks at the earlier ones again.
	if err := d.supersede(ctx, c); err != nil {
		return err
	}
	return update(c, revision, release.StatusDeployed)
}

func (d Deployment) pending(now time.Time) (*release.Release, error) {
	loaded, err := d.annotatedChart()
	if err != nil {
		return nil, err
	}
	manifest, err := format(d.Objects)
	if err != nil {
		return nil, err
	}
	hooks, err := toHelmHooks(d.Hooks)
	if err != nil {
		return nil, err
	}
	last, status := Last(d.Earlier), release.StatusPendingUpgrade
	if !last.Installed() {
		status = release.StatusPendingInstall
	}
	at := helmtime.Time{Time: now}
	revision := &release.Release{
		Name: d.Chart.Release.Name, Namespace: d.Chart.Release.Namespace, Version: last.Revision + 1,
		Chart: loaded, Config: d.Chart.Values, Manifest: manifest, Hooks: hooks,
		Info: &release.Info{FirstDeployed: at, LastDeployed: at, Status: status, Description: d.Note.Reason},
		Labels: map[string]string{
			addon.AddonLabel: d.Addon, stampLabel: stamp(d.Digest, last.Revision+1), serialLabel: strconv.Itoa(d.Serial),
			"createdAt": strconv.FormatInt(now.Unix(), 10),
		},
	}
	if declared := d.Note.Declared; declared != nil {
		revision.Labels[chartLabel] = chartLabelValue(declared.Frozen.Chart)
	}
	return revision, nil
}

func (d Deployment) annotatedChart() (loaded *helmchart.Chart, err error) {
	loaded = d.Chart.stored
	if loaded == nil {
		loaded, _, err = d.Chart.load()
		if err != nil {
			return nil, err
		}
	}
	d.Note.Format = noteFormat
	d.Note.Gated, err = format(d.Gated)
	if err != nil {
		return nil, err
	}
	note, err := json.Marshal(d.Note)
	annotated, metadata := *loaded, *loaded.Metadata
	metadata.Annotations = labels.Merge(metadata.Annotations, map[string]string{noteAnnotation: string(note)})
	annotated.Metadata = &metadata
	return &annotated, err
}

// create also replaces a Secret of that name that has lost Helm's labels, or that is this very revision, sent twice.
func create(ctx context.Context, c *kube.Cluster, revision *release.Release) error {
	err := store(c, revision.Namespace).Create(revision)
	if !errors.Is(err, driver.ErrReleaseExists) {
		return err
	}
	heads, readErr := Heads(ctx, c, Name{Namespace: revision.Namespace, Name: revision.Name})
	head := Last(heads)
	if readErr != nil || head.Revision >= revision.Version && head.Stamp != revision.Labels[stampLabel] {
		return cmp.Or(readErr, err)
	}
	return update(c, revision, revision.Info.Status)
}

// supersede gives the earlier revisions their last status, and prunes the oldest.
func (d Deployment) supersede(ctx context.Context, c *kube.Cluster) error {
	surplus := len(d.Earlier) + 1 - maxHistory
	for _, head := range d.Earlier {
		kept := slices.ContainsFunc(d.Keep, func(digest string) bool { return Newest(d.Earlier, digest).Revision == head.Revision })
		var err error
		switch {
		case surplus > 0 && !kept:
			surplus--
			err = client.IgnoreNotFound(c.Delete(ctx, head.Secret().Empty()))
		case slices.Contains(d.Failed, head.Revision):
			err = MarkFailed(ctx, c, head)
		case head.Deployed():
			err = setStatus(ctx, c, head, release.StatusSuperseded)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Forget deletes a release's records and none of its objects. The newest goes last, so that no older one comes back into force.
func Forget(ctx context.Context, c *kube.Cluster, name Name) error {
	heads, err := Heads(ctx, c, name)
	if err != nil {
		return err
	}
	for _, head := range heads {
		if err := c.Delete(ctx, head.Secret().Empty()); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}
