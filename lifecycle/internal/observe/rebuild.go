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
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

const olderThanCluster = "it was older than the cluster"

// recoverRecord takes the record, unless it is lost, damaged, or older than the cluster. It is then rebuilt from what runs.
func (r *reading) recoverRecord(ctx context.Context) error {
	r.Record = r.Stored.Record.Copy()
	if r.Stored.State == record.Withheld || r.Record.FromNewerBuild() {
		return nil
	}
	whole := r.Stored.State == record.Intact || r.Stored.State == record.Outdated
	if !whole {
		r.recoverFromStatus()
	}
	running, err := r.findInstall(ctx)
	if err != nil {
		return err
	}
	switch head := helm.Last(r.Revisions); {
	case r.Stored.State == record.Damaged:
		r.Rebuilt = fmt.Sprintf("it was damaged (%v)", r.Stored.Err)
	case !whole:
	case head.Serial > r.Record.Serial,
		running != nil && (r.Record.Applied == nil || r.Record.Applied.Spec.Namespace != running.Spec.Namespace):
		if changed, err := r.recordHasChanged(ctx); changed || err != nil {
			return cmp.Or(err, r.recoverRecord(ctx))
		}
		r.Rebuilt = olderThanCluster
	default:
		r.completeDigest(head)
		return nil
	}
	return r.rebuild(ctx, running)
}

// recordHasChanged reads the record again. It may only seem old because another writer has just replaced it.
func (r *reading) recordHasChanged(ctx context.Context) (bool, error) {
	stored, err := record.Load(ctx, r.Cluster, r.Def.Name)
	if err != nil || stored.Equal(r.Stored.Record) {
		return false, err
	}
	r.Stored = *stored
	return true, nil
}

// findInstall reads the release. It returns where and in which version the add-on runs, or nil if nothing of it does.
func (r *reading) findInstall(ctx context.Context) (running *record.Target, err error) {
	def := r.Def
	name := helm.Name{Namespace: record.Spec{}.Over(r.Record.Kept(def)).Namespace, Name: def.Release()}
	if r.Addon != nil && !def.BuiltIn() {
		name.Namespace = cmp.Or(r.Addon.Spec.Namespace, name.Namespace)
	}
	if applied := r.Record.Applied; applied != nil {
		name.Namespace = applied.Spec.Namespace
	}
	r.Revisions, err = helm.Heads(ctx, r.Cluster, name)
	if err != nil && !apierrors.IsForbidden(err) {
		return nil, err
	}
	if head := helm.Last(r.Revisions); head.Installed() && (def.BuiltIn() || helm.MadeFor(r.Revisions) == def.Name) {
		return &record.Target{Spec: record.Spec{Namespace: name.Namespace}}, nil
	}
	if !def.BuiltIn() {
		return nil, nil // Without a revision nothing says which chart its objects come from.
	}
	var workloads appsv1.DeploymentList
	if err := r.Cluster.List(ctx, &workloads, client.MatchingLabels{addon.AddonLabel: def.Name}); err != nil {
		return nil, err
	}
	for _, d := range workloads.Items {
		if owner, _ := helm.Owner(&d); owner.Name == def.Release() && d.DeletionTimestamp == nil {
			r.Revisions, err = helm.Heads(ctx, r.Cluster, owner)
			return &record.Target{Spec: record.Spec{Namespace: d.Namespace}}, err
		}
	}
	return nil, nil
}

// completeDigest completes a record of format 1, so that its revision can be gone back to.
func (r *reading) completeDigest(head helm.Head) {
	if applied := r.Record.Applied; applied != nil && applied.Digest == "" && r.Record.Pending == 0 {
		if r.Record.Proven.Same(&applied.Target) {
			r.Record.Proven.Digest = head.Digest()
		}
		applied.Digest = head.Digest()
	}
}

// recoverFromStatus takes the settings and the pause from the Addon's status.
func (r *reading) recoverFromStatus() {
	if r.Addon == nil {
		return
	}
	status := r.Addon.Status
	if status.TakeOver != nil {
		r.Record.Serial = max(r.Record.Serial, status.TakeOver.Serial)
	}
	if status.Effective != nil {
		if effective, err := record.SpecOf(r.Def, *status.Effective); err == nil {
			if desire.HoldsHidden(effective) {
				effective.Values, effective.Patches, effective.ExtraObjects = nil, nil, nil
			}
			r.Record.Accepted = effective
		}
	}
	says := func(code addon.Code) bool {
		return slices.ContainsFunc(status.Findings, func(f addon.Finding) bool { return f.Code == code })
	}
	if r.Record.Pause == nil && (says(addon.Paused) || says(addon.EvictionsPaused)) {
		r.Record.Pause = &record.Pause{
			Repair: says(addon.Paused), Evictions: says(addon.EvictionsPaused), By: "someone", Since: r.Now.UTC().Truncate(time.Second),
		}
	}
}

// rebuild keeps only the settings and the pause of the old record. The gate stays as the cluster has it.
func (r *reading) rebuild(ctx context.Context, running *record.Target) error {
	old, head := r.Record, helm.Last(r.Revisions)
	r.Record = record.Record{Accepted: old.Accepted, Pause: old.Pause, Objects: old.Objects, Serial: max(old.Serial, head.Serial)}
	r.Record.Barrier, r.Record.KeptSecrets, r.Record.Sensitive = old.Barrier, old.KeptSecrets, old.Sensitive
	if running == nil && (old.Applied == nil || !r.Def.BuiltIn()) {
		return nil
	}
	target, err := r.recoverTarget(*cmp.Or(running, old.Installed()), old)
	if err != nil {
		return err
	}
	if err := r.recoverObjects(target.Spec.Namespace); err != nil {
		return err
	}
	r.Record.Accepted, r.Record.Applied = target.Spec, &record.Applied{Target: target}
	if r.Addon != nil && r.Rebuilt != olderThanCluster && head.Deployed() && wasProven(r.Addon.Status) {
		r.Record.Proven = &target
	}
	if head.InFlight() && head.Stamped() {
		r.Record.Pending = head.Revision
	}
	set, _ := r.Renderer.Render(ctx, target) // Without a render, the release's own objects must do.
	if set == nil {
		return nil
	}
	r.Record.Objects = merged(r.Record.Objects, set.IDs())
	if set.Declared != nil {
		r.Record.KeptSecrets = merged(r.Record.KeptSecrets, set.Declared.KeptSecrets)
	}
	for _, gated := range set.Gated {
		live, err := kube.Get(ctx, r.Cluster, kube.Identify(gated))
		if err != nil {
			return err
		}
		r.Record.GateOpen = live != nil && !kube.Terminating(live)
	}
	return nil
}

// recoverObjects lists what any revision has made, since the newest may have died before it deleted what it no longer needs.
func (r *reading) recoverObjects(namespace string) error {
	for _, head := range r.Revisions {
		revision, err := helm.Read(r.Cluster, head)
		if err != nil && !errors.Is(err, helm.ErrDamaged) {
			return err
		}
		if revision.Note.Format == 0 {
			continue
		}
		for _, o := range slices.Concat(revision.Objects, revision.Gated) {
			r.Record.Objects = merged(r.Record.Objects, []kube.ID{kube.Identify(o)})
		}
	}
	if certificate := r.Def.Certificate; certificate != nil {
		r.Record.Objects = merged(r.Record.Objects, []kube.ID{kube.Named(kube.Secret, namespace, certificate.Secret)})
	}
	return nil
}

// wasProven reports whether what ran had passed its proof, so that a failed change still has something to go back to.
func wasProven(status v1alpha1.AddonStatus) bool {
	rolledBack := slices.ContainsFunc(status.Findings, func(f addon.Finding) bool { return f.Code == addon.ChangeRolledBack })
	return status.Phase == v1alpha1.PhaseReady || rolledBack
}

// recoverTarget takes the newest revision that we made and that can be read, or else the last settings that are known.
func (r *reading) recoverTarget(running record.Target, old record.Record) (record.Target, error) {
	spec := record.Spec{Enabled: new(true), Namespace: running.Spec.Namespace}.Over(old.Accepted)
	for _, head := range slices.Backward(r.Revisions) {
		revision, err := helm.Read(r.Cluster, head)
		if err != nil && !errors.Is(err, helm.ErrDamaged) {
			return running, err
		}
		if revision.Note.Format == 0 {
			continue
		}
		// The Addon's status is newer than the revision before a damaged one.
		if head.Serial < helm.Last(r.Revisions).Serial && r.Addon != nil {
			break
		}
		return TargetOf(r.Def, spec, revision.Note, revision.Chart.AppVersion, revision.Chart.Values, head.Digest())
	}
	target := record.Target{Spec: spec, Kubernetes: r.Kubernetes.Seen.String()}
	if old.Applied != nil {
		target.Version = old.Applied.Version
	}
	if r.Addon != nil {
		target.Version = cmp.Or(r.Addon.Status.Version, target.Version)
	}
	if target.Version == "" && len(r.Def.Versions) > 0 {
		target.Version = r.Def.Versions[0].Number
	}
	return target, nil
}

// TargetOf is what one of our revisions was deployed for. The spec gives what the revision does not hold.
func TargetOf(
	def *addon.Definition, spec record.Spec, note helm.Note, version string, all map[string]any, digest string,
) (record.Target, error) {
	spec.Version, spec.Values = note.Constraint, values.Normalize(all)
	spec.ValuesFrom, spec.Patches, spec.ExtraObjects = nil, nil, nil
	target := record.Target{Spec: spec, Version: version, Kubernetes: note.Kubernetes, Digest: digest, Basis: note.Basis}
	if note.Declared != nil {
		target.Version, target.Frozen = note.Declared.Row.Version, note.Declared.Frozen
	}
	if note.Spec == nil {
		return target, nil
	}
	// The revision's values include what valuesFrom has read, which must not reach the Addon.
	own, err := record.SpecOf(def, *note.Spec)
	spec.Values = nil
	target.Spec = own.Over(spec)
	return target, err
}
