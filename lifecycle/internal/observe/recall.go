package observe

import (
	"cmp"
	"context"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/helm"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/record"
)

// recall takes the record, or rebuilds a lost one, so that losing it loses no setting.
func (l *look) recall(ctx context.Context) error {
	if l.Stored.Exists() {
		l.Record = l.Stored.Record
		return nil
	}
	if l.Addon != nil {
		l.recallStatus(l.Addon.Status)
	}
	name := helm.Name{Name: l.World.Def.Release()}
	head, err := helm.Latest(ctx, l.Cluster, name)
	if apierrors.IsForbidden(err) {
		name.Namespace = cmp.Or(l.Record.Accepted.Namespace, addon.DefaultNamespace)
		head, err = helm.Latest(ctx, l.Cluster, name)
	}
	if err != nil || !head.Installed() {
		return err
	}
	revisions, err := helm.History(l.Cluster, head.Release)
	if err != nil {
		return err
	}
	for _, revision := range slices.Backward(revisions) {
		if revision.Note.Format == 0 {
			continue
		}
		l.Record.Accepted = intent.Spec{
			Enabled: ptr.To(true), Version: revision.Note.Constraint, Namespace: head.Release.Namespace, Values: values.Normalize(revision.Values),
		}
		l.Record.Applied = &record.Applied{
			Target: record.Target{Spec: l.Record.Accepted, Version: revision.AppVersion, Kubernetes: revision.Note.Kubernetes},
			Reason: revision.Note.Reason,
		}
		return l.recallObjects(ctx, revision)
	}
	return nil
}

func (l *look) recallStatus(status v1alpha1.AddonStatus) {
	if status.Effective != nil {
		if effective, err := intent.FromAPI(*status.Effective); err == nil {
			l.Record.Accepted = effective
		}
	}
	says := func(code addon.Code) bool {
		return slices.ContainsFunc(status.Findings, func(f addon.Finding) bool { return f.Code == code })
	}
	if says(addon.Paused) || says(addon.EvictionsPaused) {
		l.Record.Pause = &record.Pause{Repair: says(addon.Paused), Evictions: says(addon.EvictionsPaused), By: "someone", Since: l.Now.UTC().Truncate(time.Second)}
	}
}

// recallObjects lists what the revision holds, and what its settings put beside the release.
func (l *look) recallObjects(ctx context.Context, revision helm.Stored) error {
	objects, err := revision.Objects()
	for _, o := range objects {
		l.Record.Objects = append(l.Record.Objects, object.Identify(o))
	}
	set, _ := l.Render(l.Record.Applied.Target) // Without a rendering, the release's own objects must do.
	if set == nil || err != nil {
		return err
	}
	l.Record.Objects = merged(l.Record.Objects, set.IDs())
	for _, gated := range set.Gated {
		live, err := object.Get(ctx, l.Cluster, object.Identify(gated))
		if err != nil {
			return err
		}
		l.Record.GateOpen = live != nil
	}
	return nil
}
