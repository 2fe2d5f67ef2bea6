// Package upgradecheck reads from a cluster what the upgrade check judges.
package upgradecheck

import (
	"context"
	"errors"
	"fmt"
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/upgrade"
)

// Request says what to check.
type Request struct {
	// Record reads a record as a pass does: rebuilt, if it is lost or older than the cluster.
	Record  func(context.Context, *addon.Definition) (record.Record, error)
	Catalog addon.Catalog
	To      *version.Version
	// Fetch gets a chart that is not stored in the cluster. It may be nil.
	Fetch func(context.Context, *addon.Definition, v1alpha1.ChartVersion) (*chart.Archive, error)
}

type reader struct {
	Request
	cluster *kube.Cluster
	input   upgrade.Input
	// secrets are those of the declared add-ons that run.
	secrets desire.Secrets
}

// Read fills in all of the input but the versions and the snapshot. What the caller may not read is listed as skipped.
// Any other failure is an error, so that a check that gates a pipeline never passes on a hiccup.
func Read(ctx context.Context, c *kube.Cluster, request Request) (upgrade.Input, error) {
	r := &reader{Request: request, cluster: c}
	for _, def := range request.Catalog {
		if err := r.tolerate(r.readAddon(ctx, def), checksOf(def)...); err != nil {
			return upgrade.Input{}, err
		}
	}
	if err := r.readReleases(ctx); err != nil {
		return upgrade.Input{}, err
	}
	if err := r.readRequests(ctx); err != nil {
		return upgrade.Input{}, err
	}
	if err := r.readWebhooks(ctx); err != nil {
		return upgrade.Input{}, err
	}
	err := r.tolerate(r.readBudgets(ctx), addon.DrainBlocked)
	return r.input, err
}

func checksOf(def *addon.Definition) []addon.Code {
	if def.BuiltIn() {
		return []addon.Code{addon.PinUnsupported, addon.FlagRejected, addon.RetiredFieldUsed}
	}
	return []addon.Code{addon.NoVersionFits, addon.RemovedAPIInRelease}
}

// tolerate turns a refusal into skipped checks, and passes any other error on.
func (r *reader) tolerate(err error, codes ...addon.Code) error {
	var refusal *apierrors.StatusError
	if !apierrors.IsForbidden(err) || !errors.As(err, &refusal) {
		return err
	}
	r.skip(refusal.Error(), codes...)
	return nil
}

func (r *reader) skip(why string, codes ...addon.Code) {
	for _, code := range codes {
		if skipped := (addon.Skipped{Code: code, Why: why}); !slices.Contains(r.input.Skipped, skipped) {
			r.input.Skipped = append(r.input.Skipped, skipped)
		}
	}
}

func (r *reader) readBudgets(ctx context.Context) error {
	var budgets policyv1.PodDisruptionBudgetList
	if err := r.cluster.List(ctx, &budgets, client.HasLabels{addon.AddonLabel}); err != nil {
		return fmt.Errorf("list the PodDisruptionBudgets: %w", err)
	}
	r.input.Budgets = budgets.Items
	return nil
}

func (r *reader) readAddon(ctx context.Context, def *addon.Definition) error {
	stored, err := r.Record(ctx, def)
	if err != nil {
		return err
	}
	if stored.FromNewerBuild() {
		r.skip(fmt.Sprintf("addonctl %s manages %s, and knows versions that this one may not; check with that one", stored.Writer, def.Name),
			checksOf(def)...)
		return nil
	}
	live, err := kube.Get(ctx, r.cluster, kube.Named(kube.Addon, "", def.Name))
	if err != nil {
		return err
	}
	stored.Accepted = stored.Kept(def)
	spec := specInForce(def, live, stored)
	if !spec.On() {
		return nil
	}
	enabled := upgrade.Enabled{
		Definition: def, Constraint: spec.Version, Values: spec.Values, Paused: stored.RepairPaused(), Unmanaged: live == nil,
		Namespace: spec.Namespace,
		Images: func(addonVersion string, kubernetes *version.Version) ([]string, error) {
			return images(helm.Chart{
				Files: def.Chart, Release: helm.Name{Namespace: spec.Namespace, Name: def.Release()},
				AppVersion: addonVersion, Kubernetes: kubernetes.String(), Values: spec.Values,
			})
		},
	}
	if installed := stored.Installed(); installed != nil {
		enabled.Version = installed.Version
	}
	if !def.BuiltIn() {
		// Without the record, the values that the Addon omits are not known.
		var readable *record.Stored
		readable, err = record.Load(ctx, r.cluster, def.Name)
		if err == nil && readable.State == record.Withheld {
			err = readable.Err
		} else if err == nil {
			enabled.Preview, err = r.preview(ctx, enabled, spec, stored.Installed())
		}
		r.input.Addons = append(r.input.Addons, enabled)
		return r.tolerate(err, addon.RemovedAPIInRelease)
	}
	enabled.Objects, err = r.usersObjects(ctx, def)
	r.input.Addons = append(r.input.Addons, enabled)
	return r.tolerate(err, addon.RetiredFieldUsed)
}

// specInForce is the Addon's spec with the kept fields filled in. As in a pass, one that is not valid changes nothing.
func specInForce(def *addon.Definition, live *kube.Object, stored record.Record) record.Spec {
	if live != nil {
		written, err := record.SpecOf(def, kube.As[v1alpha1.Addon](live).Spec)
		if spec := written.Over(stored.Accepted); err == nil && desire.Validate(def, spec) == nil {
			return spec
		}
	}
	return record.Spec{}.Over(stored.Accepted)
}

func images(source helm.Chart) ([]string, error) {
	objects, _, err := helm.Render(source)
	return kube.Images(objects), err
}

// usersObjects lists the objects of those kinds of which some version retires a field.
func (r *reader) usersObjects(ctx context.Context, def *addon.Definition) ([]*kube.Object, error) {
	var kinds []string
	for _, v := range def.Versions {
		for _, retired := range v.Retired {
			kinds = append(kinds, retired.Kind)
		}
	}
	if len(kinds) == 0 {
		return nil, nil
	}
	var all []*kube.Object
	for _, name := range upgrade.CRDNames(def.Versions[len(def.Versions)-1]) {
		crd, err := kube.Get(ctx, r.cluster, kube.Named(kube.CRD, "", name))
		if err != nil {
			return all, err
		}
		if crd == nil || !slices.Contains(kinds, kube.As[apiextensionsv1.CustomResourceDefinition](crd).Spec.Names.Kind) {
			continue
		}
		instances, err := kube.Instances(ctx, r.cluster, crd)
		if err != nil && !apierrors.IsNotFound(err) {
			return all, err
		}
		all = append(all, instances...)
	}
	return all, nil
}
