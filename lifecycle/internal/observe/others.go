package observe

import (
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/backup"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/helm"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/record"
)

// classify decides on all that is not ours, and prepares a take-over that the user asks for.
func (l *look) classify(ctx context.Context) (err error) {
	def, set := l.World.Def, l.Goal.Set
	var namesakes []*object.Object
	for _, id := range set.IDs() {
		if live := l.Live[id.ObjectRef]; live != nil && !desired.Ours(def, live) {
			namesakes = append(namesakes, live)
		}
	}
	if l.scene == nil && len(namesakes) == 0 {
		return nil
	}
	if l.scene == nil {
		if l.scene, err = adopt.Survey(ctx, l.Cluster, def); err != nil {
			return err
		}
	}
	if err := l.scene.Inspect(ctx, l.Cluster, set, namesakes, l.liveCRDs()); err != nil {
		return err
	}
	l.Verdict = l.scene.Classify(l.Record.TakeOver)
	if l.cleanAt = (time.Time{}); l.Verdict.Clean() && l.Record.TakeOver == nil {
		l.cleanAt = l.Now
	}
	switch {
	case !l.Request.TakeOver || len(l.Verdict.Blockers) > 0:
	case len(l.Verdict.Rivals) > 0:
		if err := l.consent(ctx); err != nil {
			return err
		}
	case l.Record.Applied == nil && l.Record.TakeOver == nil:
		l.noteLost("the old install is stopped, and what is replaced of it is in a backup: addonctl backup list")
	}
	l.weighBypasses()
	return l.readTakeOver(ctx)
}

// weighBypasses makes a way around the gate an error while a user counts on the gate being closed.
func (l *look) weighBypasses() {
	for i, note := range l.Verdict.Notes {
		if note.Code == addon.GateBypassed && l.Goal.Pause != nil && l.Goal.Pause.Evictions {
			l.Verdict.Notes[i].Severity = addon.Error
		}
	}
}

// readAccountUsers finds who else runs as an account of ours that is about to go.
func (l *look) readAccountUsers(ctx context.Context) error {
	for _, id := range l.Record.Objects {
		wanted := l.Goal.Set != nil && l.Goal.Set.Find(id.ObjectRef) != nil
		if id.Kind != cluster.ServiceAccount.Kind || wanted || l.Ours(id.ObjectRef) == nil {
			continue
		}
		users, err := adopt.AccountUsers(ctx, l.Cluster, l.World.Def, id.Namespace)
		l.AccountUsers = users
		return err // All of an add-on's accounts are in one namespace.
	}
	return nil
}

func (l *look) liveCRDs() []*object.Object {
	var crds []*object.Object
	for _, crd := range l.CRDs {
		if crd.Live != nil {
			crds = append(crds, crd.Live)
		}
	}
	return crds
}

func (l *look) consent(ctx context.Context) error {
	def := l.World.Def
	closure, err := l.scene.Close(ctx, l.Cluster, l.Goal.Set)
	if err != nil {
		return err
	}
	consent := &record.TakeOver{Carried: l.carried.Values, Objects: closure.Objects, Releases: closure.Releases}
	if earlier := l.Record.TakeOver; earlier != nil {
		// A second install showed up meanwhile. The first backup has the first one as it was before we touched it.
		saved, err := backup.Load(ctx, l.Cluster, earlier.Backup)
		if err != nil {
			return err
		}
		closure.Saved = slices.Concat(saved.Objects, closure.Saved)
		consent.Carried, consent.Objects = earlier.Carried, merged(earlier.Objects, consent.Objects)
		consent.Releases = merged(earlier.Releases, consent.Releases)
	}
	saved := backup.New(def.Name, backup.TakeOver, "the install that was taken over", closure.Saved)
	consent.Backup = saved.ID
	l.TakeOver = &TakeOver{Consent: consent, Backup: &saved}
	l.Verdict = l.scene.Classify(consent)
	if l.Record.Applied != nil {
		l.carried.Lost = []string{"its settings, since ours already runs with its own"}
	}
	l.carried.Lost = append(l.carried.Lost, closure.Lost...)
	l.noteLost("the old install is in the backup: addonctl backup show " + saved.ID)
	l.Verdict.Notes = append(l.Verdict.Notes, closure.Notes...)
	for _, crd := range closure.Endangered {
		instances, err := object.Instances(ctx, l.Cluster, crd)
		if err != nil {
			return err
		}
		l.TakeOver.Endangered = append(l.TakeOver.Endangered, instances...)
	}
	return nil
}

func (l *look) noteLost(remedy string) {
	for _, lost := range l.carried.Lost {
		l.Verdict.Notes = append(l.Verdict.Notes, addon.Finding{
			Code: addon.SettingNotCarried, Severity: addon.Warning, Object: goal.Ref(l.World.Def), Message: "not carried over: " + lost, Remedy: remedy,
		})
	}
}

func merged[T comparable](first, second []T) []T {
	return slices.Concat(first, slices.DeleteFunc(second, func(item T) bool { return slices.Contains(first, item) }))
}

func (l *look) readTakeOver(ctx context.Context) error {
	if l.TakeOver == nil && l.Record.TakeOver == nil {
		return nil
	}
	if l.TakeOver == nil {
		l.TakeOver = &TakeOver{Consent: l.Record.TakeOver}
	}
	t := l.TakeOver
	t.Old, t.Running = map[addon.ObjectRef]*object.Object{}, map[addon.ObjectRef]bool{}
	for _, old := range t.Consent.Objects {
		live, err := object.Get(ctx, l.Cluster, old.ID)
		if err != nil {
			return err
		}
		if live == nil || live.GetUID() != old.UID || desired.Ours(l.World.Def, live) {
			continue
		}
		if t.Old[old.ObjectRef] = live; old.StopOrder > 0 {
			if t.Running[old.ObjectRef], err = PodsRun(ctx, l.Cluster, old.Namespace, OldPods(old)); err != nil {
				return err
			}
		}
	}
	t.Records = map[record.OldRelease][]*object.Object{}
	for _, release := range t.Consent.Releases {
		records, err := l.readRecords(ctx, release)
		if err != nil {
			return err
		}
		t.Records[release] = records
	}
	return l.readUndo(ctx)
}

// readRecords returns the records of an old release that are still to be deleted, or, if it stays, to be written.
func (l *look) readRecords(ctx context.Context, old record.OldRelease) ([]*object.Object, error) {
	release, err := helm.Find(ctx, l.Cluster, helm.Name{Namespace: old.Namespace, Name: old.Name})
	if err != nil || !old.Shared {
		return release.Records(), err
	}
	unserved := unservedIn(l.Cluster, release.Manifest, l.Kubernetes)
	return release.Rewritten(func(o *object.Object) *object.Object {
		if adopt.Taken(l.TakeOver.Consent, l.CRDs, release.Name, o) {
			return nil
		}
		return helm.Served(o, unserved)
	})
}

// OldPods selects the pods of a workload that is taken over, and none of ours.
func OldPods(old record.OldObject) string { return old.Pods + ",!" + addon.AddonLabel }

func (l *look) readUndo(ctx context.Context) error {
	t := l.TakeOver
	switch t.Failure = t.Consent.Failure; {
	case t.Backup != nil || l.Record.Proven != nil:
		// With a proven install of ours, putting the other back would run two.
		t.Failure = nil
	case t.Failure != nil:
	case l.Goal.Accepted.Off():
		t.Failure = &addon.Finding{Code: addon.TakeOverUndone, Object: goal.Ref(l.World.Def), Message: "the add-on was disabled before it was proven"}
	default:
		t.Failure = l.Request.Abandon
	}
	if t.Failure == nil {
		return nil
	}
	saved, err := backup.Load(ctx, l.Cluster, t.Consent.Backup)
	if err != nil {
		return err
	}
	if l.Goal.Set != nil {
		if err := l.readPods(ctx); err != nil {
			return err
		}
	}
	t.Saved = saved.Objects
	t.Undo, err = backup.Missing(ctx, l.Cluster, saved)
	return err
}
