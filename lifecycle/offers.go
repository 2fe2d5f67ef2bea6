package lifecycle

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

// Offers lists a catalogue without a cluster, with the images of every version.
func Offers(catalog addon.Catalog) ([]report.Offer, error) {
	offers := []report.Offer{}
	for _, def := range orDefault(catalog) {
		offer := report.Offer{Name: def.Name, Summary: def.Summary, Images: []string{}}
		if !def.BuiltIn() {
			offer.Summary, offer.Versions = "declared by an AddonDefinition", []string{}
		}
		for _, version := range def.Versions {
			set, err := renderDefault(def, version)
			if err != nil {
				return nil, err
			}
			offer.Versions, offer.Images = append(offer.Versions, version.Number), append(offer.Images, images(set)...)
		}
		offers = append(offers, offer)
	}
	return offers, nil
}

// List is the catalogue as this cluster would get it, and the cluster's version.
func (c *Client) List(ctx context.Context) (offers []report.Offer, kubernetesVersion string, err error) {
	c, err = c.withDeclared(ctx)
	if err != nil {
		return nil, "", err
	}
	kubernetes, err := c.engine.ServerVersion(ctx)
	if err == nil {
		offers, err = Offers(c.catalog)
	}
	if err != nil {
		return nil, "", c.engine.Explain(err)
	}
	for i, def := range c.catalog {
		stored, err := record.Load(ctx, c.cluster, def.Name)
		if apierrors.IsForbidden(err) {
			stored = &record.Stored{} // What the cluster would get needs no right at all.
		} else if err != nil {
			return nil, "", c.engine.Explain(err)
		}
		offer, spec := &offers[i], record.Spec{}.Over(stored.Accepted)
		offer.Enabled = spec.On()
		if stored.Applied != nil {
			offer.Installed = stored.Applied.Version
		}
		if choice, err := upgrade.Choose(def, spec.Version, kubernetes, offer.Installed); err == nil {
			set, err := renderDefault(def, choice.Version)
			if err != nil {
				return nil, "", err
			}
			offer.Version, offer.Images = choice.Version.Number, images(set)
		}
	}
	return offers, kubernetes.String(), nil
}

func renderDefault(def *addon.Definition, version addon.Version) (*desire.Set, error) {
	if !def.BuiltIn() {
		return &desire.Set{}, nil // Many charts do not render without values.
	}
	return desire.Render(def, record.Target{Spec: record.Spec{}.Over(record.Spec{}), Version: version.Number, Kubernetes: version.AutoFrom})
}

func images(set *desire.Set) []string {
	all := append([]string{}, kube.Images(set.Released)...)
	slices.Sort(all)
	return slices.Compact(all)
}

// gates reports whether anything of an add-on waits for a proof.
func gates(def *addon.Definition) bool {
	if !def.BuiltIn() {
		return false
	}
	set, err := renderDefault(def, def.Versions[0])
	return err == nil && len(set.Gated) > 0
}
