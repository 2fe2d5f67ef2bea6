package helm

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"helm.sh/helm/v3/pkg/action"
	"helm.sh/helm/v3/pkg/release"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/object"
)

const maxHistory = 10

// Deployment is one new revision of a release.
type Deployment struct {
	Chart Chart
	Addon string
	// Revision is the number that the new revision gets.
	Revision int
	// Fresh is set when nothing is installed, or only the history of an uninstalled release is left.
	Fresh bool
	// Objects replace what the chart renders.
	Objects []*object.Object
	// Digest identifies the objects, whatever certificate they carry.
	Digest string
	Note   Note
}

// Deploy installs or upgrades a release. It neither waits nor rolls back: the pass does both.
func Deploy(ctx context.Context, c *cluster.Cluster, d Deployment) error {
	loaded, capabilities, err := d.Chart.load()
	if err != nil {
		return err
	}
	manifest, err := format(d.Objects)
	if err != nil {
		return err
	}
	d.Note.Format = noteFormat
	note, err := json.Marshal(d.Note)
	if err != nil {
		return err
	}
	annotations := map[string]string{noteAnnotation: string(note)}
	maps.Copy(annotations, loaded.Metadata.Annotations)
	loaded.Metadata.Annotations = annotations

	name := d.Chart.Release
	config := configure(c, name.Namespace)
	config.Capabilities = capabilities
	labels := map[string]string{addon.AddonLabel: d.Addon, stampLabel: stamp(d.Digest, d.Revision)}
	// Helm gets no context: on cancellation it would return and go on writing. The Lease's fence stops it instead.
	if d.Fresh {
		install := action.NewInstall(config)
		install.ReleaseName, install.Namespace, install.Replace = name.Name, name.Namespace, d.Revision > 1
		install.DisableOpenAPIValidation, install.SkipSchemaValidation, install.DisableHooks = true, true, true
		install.PostRenderer, install.Labels, install.Description = fixedManifest(manifest), labels, d.Note.Reason
		_, err = install.Run(loaded, d.Chart.Values)
	} else {
		upgrade := action.NewUpgrade(config)
		upgrade.Namespace, upgrade.ResetValues, upgrade.MaxHistory = name.Namespace, true, maxHistory
		upgrade.DisableOpenAPIValidation, upgrade.SkipSchemaValidation, upgrade.DisableHooks = true, true, true
		upgrade.PostRenderer, upgrade.Labels, upgrade.Description = fixedManifest(manifest), labels, d.Note.Reason
		_, err = upgrade.Run(name.Name, loaded, d.Chart.Values)
	}
	if err != nil {
		return err
	}
	return confirm(ctx, c, d)
}

// confirm checks the stored statuses, since Helm reports success even when it could not write them.
func confirm(ctx context.Context, c *cluster.Cluster, d Deployment) error {
	heads, err := revisions(ctx, c, d.Chart.Release)
	if err != nil {
		return err
	}
	if len(heads) == 0 || !heads[len(heads)-1].Holds(d.Digest) {
		return fmt.Errorf("revision %d was applied, but could not be stored as deployed", d.Revision)
	}
	for _, head := range heads[:len(heads)-1] {
		if head.Deployed() {
			if err := setStatus(c, head.Release, head.Revision, release.StatusSuperseded); err != nil {
				return err
			}
		}
	}
	return nil
}

type fixedManifest string

func (m fixedManifest) Run(*bytes.Buffer) (*bytes.Buffer, error) {
	return bytes.NewBufferString(string(m)), nil
}
