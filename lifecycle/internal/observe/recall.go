package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/helm"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/record"
)

const olderThanCluster = "it was older than the cluster"

// recall takes the record, unless it is lost, damaged, or older than the cluster. It is then rebuilt from what runs.
func (l *look) recall(ctx context.Context) error {
	l.Record = l.Stored.Record.Copy()
	if l.Stored.State == record.Withheld || l.Record.FromNewerBuild() {
		return nil
	}
	whole := l.Stored.State == record.Intact || l.Stored.State == record.Outdated
	if !whole {
		l.recallStatus()
	}
	running, err := l.findInstall(ctx)
	if err != nil {
		return err
	}
	switch head := helm.Last(l.Revisions); {
	case l.Stored.State == record.Damaged:
		l.Rebuilt = fmt.Sprintf("it was damaged (%v)", l.Stored.Err)
	case !whole:
	case head.Serial > l.Record.Serial, running != nil && (l.Record.Applied == nil || l.Record.Applied.Spec.Namespace != running.Spec.Namespace):
		if changed, err := l.recordHasChanged(ctx); changed || err != nil {
			return cmp.Or(err, l.recall(ctx))
		}
		l.Rebuilt = olderThanCluster
	default:
		l.recallDigest(head)
		return nil
	}
	return l.rebuild(ctx, running)
}

// recordHasChanged tells an old record from one that another writer has replaced since it was read.
func (l *look) recordHasChanged(ctx context.Context) (bool, error) {
	stored, err := record.Load(ctx, l.Cluster, l.World.Def.Name)
	if err != nil || stored.Equal(l.Stored.Record) {
		return false, err
	}
	l.Stored = stored
	return true, nil
}

// findInstall reads the release. It returns where and in which version the add-on runs, or nil if nothing of it does.
func (l *look) findInstall(ctx context.Context) (running *record.Target, err error) {
	def := l.World.Def
	name := helm.Name{Namespace: intent.Spec{}.Over(l.Record.Accepted).Namespace, Name: def.Release()}
	if applied := l.Record.Applied; applied != nil {
		name.Namespace = applied.Spec.Namespace
	}
	if l.Revisions, err = helm.Heads(ctx, l.Cluster, name); err != nil && !apierrors.IsForbidden(err) {
		return nil, err
	}
	if head := helm.Last(l.Revisions); head.Installed() {
		return &record.Target{Spec: intent.Spec{Namespace: name.Namespace}}, nil
	}
	var workloads appsv1.DeploymentList
	if err := l.Cluster.List(ctx, &workloads, client.MatchingLabels{addon.AddonLabel: def.Name}); err != nil {
		return nil, err
	}
	for _, d := range workloads.Items {
		if owner, _ := helm.Owner(&d); owner.Name == def.Release() && d.DeletionTimestamp == nil {
			l.Revisions, err = helm.Heads(ctx, l.Cluster, owner)
			return &record.Target{Spec: intent.Spec{Namespace: d.Namespace}}, err
		}
	}
	return nil, nil
}

// recallDigest completes a record of format 1, so that its revision can be gone back to.
func (l *look) recallDigest(head helm.Head) {
	if applied := l.Record.Applied; applied != nil && applied.Digest == "" && l.Record.Pending == 0 {
		if l.Record.Proven.Same(&applied.Target) {
			l.Record.Proven.Digest = head.Digest()
		}
		applied.Digest = head.Digest()
	}
}

// recallStatus takes the settings and the pause from the Addon's status.
func (l *look) recallStatus() {
	if l.Addon == nil {
		return
	}
	status := l.Addon.Status
	if status.Effective != nil {
		if effective, err := intent.FromAPI(*status.Effective); err == nil {
			l.Record.Accepted = effective
		}
	}
	says := func(code addon.Code) bool {
		return slices.ContainsFunc(status.Findings, func(f addon.Finding) bool { return f.Code == code })
	}
	if l.Record.Pause == nil && (says(addon.Paused) || says(addon.EvictionsPaused)) {
		l.Record.Pause = &record.Pause{
			Repair: says(addon.Paused), Evictions: says(addon.EvictionsPaused), By: "someone", Since: l.Now.UTC().Truncate(time.Second),
		}
	}
}

// rebuild keeps only the settings and the pause of the old record. The gate stays as the cluster has it.
func (l *look) rebuild(ctx context.Context, running *record.Target) error {
	old, head := l.Record, helm.Last(l.Revisions)
	l.Record = record.Record{Accepted: old.Accepted, Pause: old.Pause, Objects: old.Objects, Serial: max(old.Serial, head.Serial)}
	if running == nil && old.Applied == nil {
		return nil
	}
	target, err := l.recallTarget(*cmp.Or(running, old.Installed()), old)
	if err != nil {
		return err
	}
	l.Record.Accepted, l.Record.Applied = target.Spec, &record.Applied{Target: target}
	if l.Addon != nil && l.Rebuilt != olderThanCluster && head.Deployed() && wasProven(l.Addon.Status) {
		l.Record.Proven = &target
	}
	if head.InFlight() && head.Stamped() {
		l.Record.Pending = head.Revision
	}
	set, _ := l.Render(ctx, target) // Without a render, the release's own objects must do.
	if set == nil {
		return nil
	}
	l.Record.Objects = merged(l.Record.Objects, set.IDs())
	for _, gated := range set.Gated {
		live, err := object.Get(ctx, l.Cluster, object.Identify(gated))
		if err != nil {
			return err
		}
		l.Record.GateOpen = live != nil && !object.Terminating(live)
	}
	return nil
}

// wasProven reports whether what ran had passed its proof, so that a failed change still has something to go back to.
func wasProven(status v1alpha1.AddonStatus) bool {
	rolledBack := slices.ContainsFunc(status.Findings, func(f addon.Finding) bool { return f.Code == addon.ChangeRolledBack })
	return status.Phase == v1alpha1.PhaseReady || rolledBack
}

// recallTarget takes the newest revision that we made and that can be read, or else the last settings that are known.
func (l *look) recallTarget(running record.Target, old record.Record) (record.Target, error) {
	spec := intent.Spec{Enabled: new(true), Namespace: running.Spec.Namespace}.Over(old.Accepted)
	for _, head := range slices.Backward(l.Revisions) {
		revision, err := helm.Read(l.Cluster, head)
		if err != nil && !errors.Is(err, helm.ErrDamaged) {
			return running, err
		}
		if revision.Note.Format == 0 {
			continue
		}
		for _, o := range revision.Objects {
			l.Record.Objects = merged(l.Record.Objects, []object.ID{object.Identify(o)})
		}
		// The Addon's status is newer than the revision before a damaged one.
		if head.Serial < helm.Last(l.Revisions).Serial && l.Addon != nil {
			break
		}
		spec.Version, spec.Values = revision.Note.Constraint, values.Normalize(revision.Chart.Values)
		return record.Target{Spec: spec, Version: revision.Chart.AppVersion, Kubernetes: revision.Note.Kubernetes, Digest: head.Digest()}, nil
	}
	target := record.Target{Spec: spec, Kubernetes: l.Kubernetes.Seen.String()}
	if old.Applied != nil {
		target.Version = old.Applied.Version
	}
	if l.Addon != nil {
		target.Version = cmp.Or(l.Addon.Status.Version, target.Version)
	}
	target.Version = cmp.Or(target.Version, l.World.Def.Versions[0].Number)
	return target, nil
}

// observePublicly is for a caller who may not read the values, and so cannot render. The workloads stand for the render.
func (l *look) observePublicly(ctx context.Context) error {
	if !l.Lenient {
		return l.Stored.Err
	}
	l.Unread = append(l.Unread, l.Stored.Err.Error())
	l.Goal = goal.Goal{Accepted: l.Record.Accepted, Pause: l.Record.Pause, Managed: true, Target: l.Record.Installed()}
	if l.Goal.Target == nil {
		return nil
	}
	def, namespace := l.World.Def, l.Goal.Target.Spec.Namespace
	l.Goal.Set = &desired.Set{Def: def, Chart: helm.Chart{Release: helm.Name{Namespace: namespace, Name: def.Release()}}}
	var workloads appsv1.DeploymentList
	err := l.Cluster.List(ctx, &workloads, client.InNamespace(namespace), client.MatchingLabels{addon.AddonLabel: def.Name})
	for i := range workloads.Items {
		l.Goal.Set.Released = append(l.Goal.Set.Released, object.From(&workloads.Items[i], cluster.Deployment))
	}
	if err == nil && len(workloads.Items) > 0 {
		return nil
	}
	// The defaults name the workloads that are missing, or that may not be read.
	l.Goal.Set, err = l.Render(ctx, *l.Goal.Target)
	return err
}
