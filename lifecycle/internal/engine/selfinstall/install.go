// Package selfinstall puts the manager into a cluster, and takes it out again.
package selfinstall

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/charts"
	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/internal/image"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	name = "manager"
	// leaseName differs from the name, whose Lease is the leader's.
	leaseName = "manager-install"
)

func definition() *addon.Definition {
	return &addon.Definition{Name: name, Title: "the manager", Chart: charts.Manager()}
}

// Installer installs or upgrades the manager. Values that it does not name keep their last value.
type Installer struct {
	Engine    *engine.Engine
	Namespace string
	Values    map[string]any
	// Upload is the image of Values, if it must be pushed first.
	Upload *image.Upload

	set *desire.Set
	// warnings are those of the last plan.
	warnings []addon.Finding
}

// Validate needs no cluster.
func (i *Installer) Validate() error {
	if err := desire.Validate(definition(), record.Spec{Namespace: i.Namespace, Values: i.Values}.Over(record.Spec{})); err != nil {
		return &report.InputError{Message: "manager: " + err.Error()}
	}
	return nil
}

func (i *Installer) plan(ctx context.Context) (p plan.Plan, err error) {
	c := i.Engine.Cluster
	heads, err := helm.Heads(ctx, c, helm.Name{Name: definition().Release()})
	if err != nil {
		return p, err
	}
	head := helm.Last(heads)
	if head.Installed() && i.Namespace != "" && i.Namespace != head.Release.Namespace {
		return p, &report.InputError{Message: fmt.Sprintf(
			"the manager runs in %s; to move it, first run: addonctl manager uninstall", head.Release.Namespace)}
	}
	var last helm.Stored
	var revisions []helm.Stored
	if head.Installed() {
		revisions, err = helm.History(c, head.Release)
		if err != nil || len(revisions) == 0 {
			return p, cmp.Or(err, fmt.Errorf("%s cannot be read", head.Release.Ref()))
		}
		last = revisions[len(revisions)-1]
	}
	p.Blockers = obstacles(head, last, c.Now())
	if len(p.Blockers) > 0 {
		return p, nil
	}
	i.set, err = i.render(ctx, last)
	if err != nil {
		return p, err
	}
	if i.Upload == nil {
		i.warnings = outdated(fmt.Sprint(i.set.Chart.Values["image"]), revisions)
	}
	return i.planRevision(ctx, heads)
}

// planRevision plans the writes that bring the cluster to the rendered chart.
func (i *Installer) planRevision(ctx context.Context, heads []helm.Head) (p plan.Plan, err error) {
	c, head := i.Engine.Cluster, helm.Last(heads)
	add := func(action report.Action, ref addon.ObjectRef, reason string, op plan.Op) {
		p.Steps = append(p.Steps, plan.Step{Step: report.Step{Addon: name, Action: action, Object: ref, Reason: reason}, Op: op})
	}
	p.Steps, err = i.Engine.PlanAPI(ctx, desire.AddonCRDID, desire.DefinitionCRDID)
	if err != nil {
		return p, err
	}
	var writes []plan.Write
	for _, id := range withNamespaces(i.set.IDs()) {
		live, err := kube.Get(ctx, c, id)
		switch want := i.set.Find(id.ObjectRef); {
		case err != nil:
			return p, err
		case want == nil && live == nil:
			add(report.Create, id.ObjectRef, "the manager runs or has rights there", plan.Create{Object: id.Empty()})
		case want != nil && live != nil && !desire.Ours(definition(), live):
			p.Blockers = append(p.Blockers, addon.Finding{
				Code: addon.NameTaken, Severity: addon.Error, Object: id.ObjectRef,
				Message: "it is not addonctl's, and the manager needs its name",
				Remedy:  "if an earlier manager from kubectl or Git owns it, keep that one, or remove it there first",
			})
		case want != nil && (live == nil || !head.Holds(i.set.Digest)):
			writes = append(writes, plan.Write{Want: want, Live: live})
		}
	}
	if len(writes) == 0 {
		return p, nil
	}
	orphans, err := installed(ctx, c, head)
	if err != nil {
		return p, err
	}
	for _, live := range orphans {
		if i.set.Find(kube.Ref(live)) == nil {
			add(report.Delete, kube.Ref(live), "it is no longer needed", plan.Delete{Live: live})
		}
	}
	if head.InFlight() {
		add(report.Recover, head.Release.Ref(), fmt.Sprintf("revision %d was left %s", head.Revision, head.Status), plan.MarkFailed{Head: head})
	}
	action, reason := report.Upgrade, "run the manager from "+fmt.Sprint(i.set.Chart.Values["image"])
	if !head.Installed() {
		action = report.Install
	}
	add(action, i.set.Chart.Release.Ref(), reason, plan.Deploy{Writes: writes, Deployment: helm.Deployment{
		Chart: i.set.Chart, Addon: name, Earlier: heads, Objects: i.set.Released, Digest: i.set.Digest,
		Note: helm.Note{Reason: reason, Kubernetes: i.set.Chart.Kubernetes},
	}})
	return p, nil
}

// installed reads the objects of the manager's release, in the order in which they go.
func installed(ctx context.Context, c *kube.Cluster, head helm.Head) ([]*kube.Object, error) {
	if head.Revision == 0 {
		return nil, nil
	}
	release, err := helm.Find(ctx, c, head.Release)
	if err != nil {
		return nil, err
	}
	var objects []*kube.Object
	for _, stored := range slices.Backward(release.Manifest) {
		live, err := kube.Get(ctx, c, kube.Identify(stored))
		if err != nil {
			return nil, err
		}
		if live != nil && desire.Ours(definition(), live) {
			objects = append(objects, live)
		}
	}
	return objects, nil
}

func withNamespaces(ids []kube.ID) []kube.ID {
	for _, id := range ids {
		if namespace := kube.Named(kube.Namespace, "", id.Namespace); id.Namespace != "" && !slices.Contains(ids, namespace) {
			ids = append(ids, namespace)
		}
	}
	return ids
}

func obstacles(head helm.Head, last helm.Stored, now time.Time) []addon.Finding {
	finding := addon.Finding{Severity: addon.Error, Object: head.Release.Ref()}
	switch {
	case build.OlderThan(last.AppVersion):
		finding.Code, finding.Remedy = addon.AddonctlTooOld, "use addonctl "+last.AppVersion+" or later"
		finding.Message = fmt.Sprintf("addonctl %s installed the manager, and this one, %s, would downgrade its chart",
			last.AppVersion, build.Version)
	case head.InFlight() && !head.Stamped() && now.Sub(head.Modified) < helm.Grace:
		finding.Code, finding.Remedy = addon.ReleaseStuck, "try again when that run has ended, or after "+helm.Grace.String()
		finding.Message = fmt.Sprintf("someone else's helm has revision %d %s", head.Revision, head.Status)
	default:
		return nil
	}
	return []addon.Finding{finding}
}

func (i *Installer) render(ctx context.Context, last helm.Stored) (*desire.Set, error) {
	c := i.Engine.Cluster
	kubernetes, err := observe.ServerVersion(ctx, c)
	if err != nil {
		return nil, err
	}
	spec := record.Spec{Namespace: cmp.Or(i.Namespace, kube.HomeNamespace), Values: values.Normalize(i.Values)}
	if last.Revision > 0 {
		spec.Namespace, spec.Values = last.Release.Namespace, values.Merge(last.Values, spec.Values)
	}
	if spec.Values["image"] == nil {
		return nil, &report.InputError{Message: "no manager is installed, so it needs an image\n" +
			"to make one from this program: addonctl manager install --push REGISTRY/addonctl\n" +
			"to run one that exists: addonctl manager install --image REF"}
	}
	if err := i.grantRights(ctx, spec.Values); err != nil {
		return nil, err
	}
	platform, err := desire.ReadPlatform(ctx, c, spec)
	if err != nil {
		return nil, err
	}
	set, err := platform.Render(definition(), record.Target{Spec: spec, Version: build.Version, Kubernetes: kubernetes.String()})
	if err != nil {
		return nil, &report.InputError{Message: "manager: " + err.Error()}
	}
	return set, nil
}
