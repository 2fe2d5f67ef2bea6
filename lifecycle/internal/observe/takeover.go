package observe

import (
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (r *reading) consent(ctx context.Context) error {
	def := r.Def
	old, err := r.inventory.OldInstall(ctx, r.Cluster, r.want.Set)
	if err != nil {
		return err
	}
	consent := &record.TakeOver{Carried: r.carried.Values, Objects: old.Objects, Releases: old.Releases}
	if r.want.Request.Change == nil {
		consent.Deadline = r.Now.UTC().Add(r.want.Accepted.ChangeTimeout()).Truncate(time.Second)
	}
	if earlier := r.Record.TakeOver; earlier != nil {
		// A second install showed up meanwhile. The first backup has the first one as it was before we touched it.
		saved, err := backup.Load(ctx, r.Cluster, earlier.Backup)
		if err != nil {
			return err
		}
		old.Saved = slices.Concat(saved.Objects, old.Saved)
		consent.Carried, consent.Objects = earlier.Carried, merged(earlier.Objects, consent.Objects)
		consent.Releases = merged(earlier.Releases, consent.Releases)
	}
	saved := backup.New(def.Name, backup.TakeOver, "the install that was taken over", old.Saved)
	consent.Backup = saved.ID
	r.TakeOver = &TakeOver{Consent: consent, Backup: &saved}
	r.Others = r.inventory.Classify(consent)
	if r.Record.Applied != nil {
		r.carried.Lost = []string{"its settings, since ours already runs with its own"}
	}
	r.carried.Lost = append(r.carried.Lost, old.Lost...)
	r.noteLost("the old install is in the backup: addonctl backup show " + saved.ID)
	r.Others.Notes = append(r.Others.Notes, old.Notes...)
	for _, crd := range old.Endangered {
		instances, err := kube.Instances(ctx, r.Cluster, crd)
		if err != nil {
			return err
		}
		r.TakeOver.Endangered = append(r.TakeOver.Endangered, instances...)
	}
	active, err := adopt.ActiveHelmReleases(ctx, r.Cluster, r.inventory.Released())
	r.Others.Blockers = append(r.Others.Blockers, active...)
	return err
}

// Carried is the tuning that a take-over would give the add-on. One that runs already keeps its own.
func (o *Observed) Carried() map[string]any {
	if o.Record.Applied != nil {
		return nil
	}
	return o.carried.Values
}

// OtherInstallID names what a take-over would replace. adoption is the release of a declared add-on, or nil.
// Every try counts the record's serial up, so no ID consents twice, not even to objects that a failed try has put back.
func (o *Observed) OtherInstallID(adoption *desire.Adoption) string {
	uids := o.Consent
	switch {
	case adoption != nil:
		uids = []types.UID{adoption.Head.UID()}
	case o.inventory != nil:
		uids = o.inventory.UIDs()
	}
	// The name keeps YAML from reading an ID as a number.
	return o.Def.Name + "-" + kube.Digest(slices.Sorted(slices.Values(uids)), o.Record.Serial)[:10]
}

// OthersRunning says whose installs run, as far as the observation has looked.
func (o *Observed) OthersRunning() []addon.Finding {
	if o.inventory == nil {
		return nil
	}
	return o.inventory.Running()
}

func (r *reading) noteLost(remedy string) {
	for _, lost := range r.carried.Lost {
		r.Others.Notes = append(r.Others.Notes, addon.Finding{
			Code: addon.SettingNotCarried, Severity: addon.Warning, Object: desire.AddonRef(r.Def),
			Message: "not carried over: " + lost, Remedy: remedy,
		})
	}
}

func (r *reading) readTakeOver(ctx context.Context) error {
	if r.TakeOver == nil && r.Record.TakeOver == nil {
		return nil
	}
	if r.TakeOver == nil {
		r.TakeOver = &TakeOver{Consent: r.Record.TakeOver}
	}
	t := r.TakeOver
	t.Old, t.Running = map[addon.ObjectRef]*kube.Object{}, map[addon.ObjectRef]bool{}
	for _, old := range t.Consent.Objects {
		live, err := kube.Get(ctx, r.Cluster, old.ID)
		if err != nil {
			return err
		}
		if live == nil || live.GetUID() != old.UID || desire.Ours(r.Def, live) {
			continue
		}
		t.Old[old.ObjectRef] = live
		if old.StopOrder > 0 {
			t.Running[old.ObjectRef], err = PodsRun(ctx, r.Cluster, old.Namespace, OldPods(old))
			if err != nil {
				return err
			}
		}
	}
	t.Records = map[record.OldRelease][]*kube.Object{}
	for _, release := range t.Consent.Releases {
		records, err := r.readRecords(ctx, release)
		if err != nil {
			return err
		}
		t.Records[release] = records
	}
	if err := r.readUndo(ctx); err != nil {
		return err
	}
	return r.readHandover(ctx)
}

// readRecords returns the records of an old release that are still to be deleted, or, if it stays, to be written.
func (r *reading) readRecords(ctx context.Context, old record.OldRelease) ([]*kube.Object, error) {
	release, err := helm.Find(ctx, r.Cluster, helm.Name{Namespace: old.Namespace, Name: old.Name})
	if err != nil || !old.Shared {
		return release.Records(), err
	}
	unserved := map[schema.GroupVersionKind]string{}
	for _, o := range release.Manifest {
		if apiVersion, gone := replacement(r.Cluster, o, r.Kubernetes); gone {
			unserved[o.GroupVersionKind()] = apiVersion
		}
	}
	return release.Rewritten(func(o *kube.Object) *kube.Object {
		if adopt.Taken(r.TakeOver.Consent, r.want.CRDs, release.Name, o) {
			return nil
		}
		return helm.Served(o, unserved)
	})
}

// OldPods selects the pods of a workload that is taken over, and none of ours.
func OldPods(old record.OldObject) string { return old.Pods + ",!" + addon.AddonLabel }

func (r *reading) readUndo(ctx context.Context) error {
	t := r.TakeOver
	// With a proven install of ours, putting the other back would run two.
	if t.Backup != nil || r.Record.Proven != nil || t.Consent.Failure == nil && !r.want.Accepted.Off() {
		return nil
	}
	saved, err := backup.Load(ctx, r.Cluster, t.Consent.Backup)
	if damage := new(report.FindingError); errors.As(err, &damage) {
		// The old install cannot come back, so ours goes on, or goes.
		r.Others.Notes = append(r.Others.Notes, damage.Finding)
		return nil
	}
	if err != nil {
		return err
	}
	if r.want.Set != nil {
		if err := r.readPods(ctx); err != nil {
			return err
		}
	}
	t.Undo = &Undo{Saved: saved.Objects}
	t.Undo.Missing, err = backup.Missing(ctx, r.Cluster, saved)
	return err
}
