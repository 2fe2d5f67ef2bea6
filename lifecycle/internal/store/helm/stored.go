package helm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"helm.sh/helm/v3/pkg/release"
	"helm.sh/helm/v3/pkg/releaseutil"
	"helm.sh/helm/v3/pkg/storage/driver"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

const (
	noteAnnotation = "addonctl.dev/revision"
	noteFormat     = 2
)

// Note is what we store with a revision, in its chart's annotations, for the history.
type Note struct {
	Format     int    `json:"format"`
	By         string `json:"by"`
	Reason     string `json:"reason"`
	Constraint string `json:"constraint"`
	Kubernetes string `json:"kubernetes"`
	// TakesBack marks the rollback of the revision before, which failed its proof.
	TakesBack bool `json:"takesBack,omitempty"`
	// Gated is the manifest of the objects that wait for a proof, which the release's own manifest lacks.
	Gated string `json:"gated,omitempty"`
	// CertificateLifetime is zero for a render that needs no certificate.
	CertificateLifetime time.Duration `json:"certificateLifetime,omitempty"`
	// Spec is set when the revision's own values are not the Addon's alone. It holds nothing that valuesFrom has read.
	Spec *v1alpha1.AddonSpec `json:"spec,omitempty"`
	// Basis is the target's.
	Basis string `json:"basis,omitempty"`
	// Sensitive are the texts that no output may show.
	Sensitive []string `json:"sensitive,omitempty"`
	// Declared is set for a chart that an AddonDefinition names.
	Declared *Declared `json:"declared,omitempty"`
}

// Declared is what a revision needs beside its manifest and hooks to be deployed again without its chart.
type Declared struct {
	Row    v1alpha1.ChartVersion `json:"row"`
	Frozen chart.Frozen          `json:"frozen"`
	// Values are the definition's.
	Values *runtime.RawExtension `json:"values,omitempty"`
	// CRDs are lifted out of the release. Only their names are here, since they would not fit.
	CRDs      []string `json:"crds,omitempty"`
	CRDDigest string   `json:"crdDigest,omitempty"`
	// Converted names the CRDs that have a conversion webhook.
	Converted []string `json:"converted,omitempty"`
	// KeptSecrets repeats the record's, so that they outlast its loss.
	KeptSecrets []types.UID `json:"keptSecrets,omitempty"`
	// UnknownKeys are the values that the chart does not know.
	UnknownKeys []string `json:"unknownKeys,omitempty"`
}

// Stored is one revision of a release, anyone's.
type Stored struct {
	Release  Name
	Revision int
	Status   string
	// Digest identifies the render of a revision that addonctl made.
	Digest string
	Time   time.Time
	// AppVersion is the add-on's version, which for a declared add-on is the chart's.
	AppVersion, ChartVersion string
	Values                   map[string]any
	// Note holds only Helm's description for a revision that someone else made.
	Note Note

	manifest, hooks string
}

// Objects parses the revision's manifest. An object may lack its namespace.
func (s Stored) Objects() ([]*kube.Object, error) { return s.parse(s.manifest) }

// Hooks parses the objects that Helm makes around an operation, which the manifest lacks.
func (s Stored) Hooks() ([]*kube.Object, error) { return s.parse(s.hooks) }

func (s Stored) parse(manifest string) ([]*kube.Object, error) {
	objects, err := parse(manifest)
	if err != nil {
		return nil, fmt.Errorf("parse revision %d of %s: %w", s.Revision, s.Release.Ref(), err)
	}
	return objects, nil
}

// History reads the revisions of a release, oldest first.
func History(c *kube.Cluster, name Name) ([]Stored, error) {
	releases, err := store(c, name.Namespace).History(name.Name)
	if err != nil && !errors.Is(err, driver.ErrReleaseNotFound) {
		return nil, fmt.Errorf("read %s: %w", name.Ref(), err)
	}
	releaseutil.SortByRevision(releases)
	return describe(releases), nil
}

func describe(releases []*release.Release) []Stored {
	var all []Stored
	for _, r := range releases {
		if r.Info == nil {
			continue
		}
		stored := Stored{
			Release: Name{r.Namespace, r.Name}, Revision: r.Version, Status: r.Info.Status.String(),
			Time: r.Info.LastDeployed.Time, Values: r.Config, manifest: r.Manifest,
			Digest: Head{Revision: r.Version, Stamp: r.Labels[stampLabel]}.Digest(),
		}
		for _, hook := range r.Hooks {
			stored.hooks += "\n---\n" + hook.Manifest
		}
		if r.Chart != nil && r.Chart.Metadata != nil {
			stored.AppVersion = r.Chart.Metadata.AppVersion
			stored.ChartVersion = r.Chart.Metadata.Version
			// Without a readable note the revision is simply not one of ours.
			_ = json.Unmarshal([]byte(r.Chart.Metadata.Annotations[noteAnnotation]), &stored.Note)
		}
		if declared := stored.Note.Declared; declared != nil {
			stored.AppVersion = declared.Row.Version
		}
		if stored.Note.Format == 0 {
			stored.Note.Reason = r.Info.Description
		}
		all = append(all, stored)
	}
	return all
}

// Rewrite applies Served to the manifest of every stored revision.
func Rewrite(ctx context.Context, c client.Client, name Name, unserved map[schema.GroupVersionKind]string) error {
	records, err := listRecords(ctx, c, kube.Secret, name.Namespace, name.Name)
	if err != nil {
		return fmt.Errorf("read %s: %w", name.Ref(), err)
	}
	changed, err := Release{Name: name, records: records}.Rewritten(func(o *kube.Object) *kube.Object { return Served(o, unserved) })
	if err != nil {
		return err
	}
	for _, stored := range changed {
		if err := c.Update(ctx, stored); err != nil {
			return err
		}
	}
	return nil
}

// Served is the edit that moves an object to the apiVersion that replaces its own, or drops it where that is "".
func Served(o *kube.Object, unserved map[schema.GroupVersionKind]string) *kube.Object {
	replacement, gone := unserved[o.GroupVersionKind()]
	switch {
	case gone && replacement == "":
		return nil
	case gone:
		o.SetAPIVersion(replacement)
	}
	return o
}

// setNamespaces places a manifest's objects as Helm does. One of an unknown kind gets a namespace, needed or not.
func setNamespaces(manifest []*kube.Object, namespace string) {
	for _, o := range manifest {
		if kind, known := kube.KnownKind(o.GroupVersionKind()); known && !kind.Namespaced {
			o.SetNamespace("")
		} else if o.GetNamespace() == "" {
			o.SetNamespace(namespace)
		}
	}
}

// Current reads, of every release that is stored in Secrets, the revision that Helm's next upgrade starts from.
func Current(c *kube.Cluster) ([]Stored, error) {
	return current(store(c, "").Driver, "Secrets")
}

// CurrentInConfigMaps is Current for the releases that were made with HELM_DRIVER=configmap.
func CurrentInConfigMaps(c *kube.Cluster) ([]Stored, error) {
	return current(driver.NewConfigMaps(c.Clientset().CoreV1().ConfigMaps("")), "ConfigMaps")
}

// current takes the newest deployed revision, or else the newest failed one.
func current(storage driver.Queryor, where string) ([]Stored, error) {
	var all []Stored
	position := map[Name]int{}
	for _, status := range []release.Status{release.StatusDeployed, release.StatusFailed} {
		releases, err := storage.Query(map[string]string{"owner": "helm", "status": status.String()})
		if err != nil && !errors.Is(err, driver.ErrReleaseNotFound) {
			return nil, fmt.Errorf("read the Helm releases in %s: %w", where, err)
		}
		for _, stored := range describe(releases) {
			switch i, seen := position[stored.Release]; {
			case !seen:
				position[stored.Release] = len(all)
				all = append(all, stored)
			case all[i].Status == stored.Status && all[i].Revision < stored.Revision:
				all[i] = stored
			}
		}
	}
	return all, nil
}
