package observe

import (
	"bytes"
	"context"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/certs"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/drift"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/record"
)

func (l *look) decideCertificate() (err error) {
	set := l.Goal.Set
	if set.Lifetime == 0 {
		l.Released = set.Released
		return nil
	}
	state := certs.State{Host: set.Host(), Lifetime: set.Lifetime, Now: l.Now, Trusted: true, Served: true}
	// Someone else's key is never trusted, even under our name.
	if secret := l.Ours(set.SecretID().ObjectRef); secret != nil {
		state.Data = object.As[corev1.Secret](secret).Data
	}
	for _, o := range set.Released {
		live := l.Ours(object.Ref(o))
		switch {
		case object.Routes(o) && live != nil:
			state.Trusted = state.Trusted && !slices.ContainsFunc(desired.Bundles(live), func(bundle []byte) bool {
				return !bytes.Equal(bundle, state.Data[certs.BundleKey])
			})
		case set.Serves(o) && live != nil:
			d := object.As[appsv1.Deployment](live)
			state.Served = state.Served && prove.RolledOut(d) && d.Spec.Template.Annotations[object.CertificateAnnotation] == certs.Fingerprint(state.Data)
		}
	}
	l.Certificate, err = certs.Decide(state)
	l.Released = set.Overlay(l.Certificate.Data)
	return err
}

// Unreleased lists what should exist beside the release, whether the gate is open or not.
func (w *World) Unreleased() []*object.Object {
	set := w.Goal.Set
	if set.Lifetime == 0 {
		return set.Gated
	}
	return append([]*object.Object{set.Secret(w.Certificate.Data)}, set.Gated...)
}

func (l *look) detectDrift(ctx context.Context) error {
	l.Drifts, l.Delays = map[addon.ObjectRef]*drift.Drift{}, map[addon.ObjectRef]time.Duration{}
	var reads []func(context.Context) error
	for _, want := range slices.Concat(l.Unreleased(), l.Released) {
		if live := l.Ours(object.Ref(want)); live != nil && !l.Changes(object.Ref(want)) {
			reads = append(reads, func(ctx context.Context) error { return l.compare(ctx, want, live) })
		}
	}
	return l.each(ctx, reads...)
}

func (l *look) compare(ctx context.Context, want, live *object.Object) error {
	// After a run that we know nothing of, a field that we set may be one that the goal lacks.
	unknownRun := l.Rebuilt != "" || l.Record.Pending != 0 || !l.Current() && (l.Before == nil || !l.Head.Holds(l.Before.Digest))
	found, err := l.Detector.Detect(ctx, l.Cluster, want, live, unknownRun)
	if found != nil {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		ref := object.Ref(want)
		l.Drifts[ref], l.Delays[ref] = found, l.Backoff.Delay(ref, found, l.Now)
	}
	return err
}

// renderBefore renders what a change starts from, if the release holds that.
func (l *look) renderBefore(ctx context.Context) {
	if applied := l.Record.Installed(); applied != nil && !applied.Same(l.Goal.Target) {
		// What an older addonctl accepted may not render any more. The change then has no diff.
		l.Before, _ = l.Render(ctx, *applied)
	}
}

// Changes reports whether a new revision changes an object of the release.
func (w *World) Changes(ref addon.ObjectRef) bool {
	after := w.Goal.Set.Find(ref)
	return w.Before != nil && after != nil && desired.WaitsFor(after) == "" && object.Digest(w.Before.Find(ref)) != object.Digest(after)
}

// readFailing notes what does not work before a change, so that the change is not blamed for it.
func (l *look) readFailing(ctx context.Context) error {
	applied := l.Record.Installed()
	if applied == nil || applied.Same(l.Goal.Target) {
		return nil
	}
	if l.Before == nil || !applied.Same(l.Record.Proven) {
		l.Failing = l.Record.Applied.AlreadyFailing
		return nil
	}
	health, err := prove.Examine(ctx, l.Cluster, l.Before, prove.Options{})
	l.Failing = health.Failing()
	return err
}

// readDependents finds what a user's disable would break.
func (l *look) readDependents(ctx context.Context) error {
	def := l.World.Def
	if l.Purging() && l.scene != nil {
		if err := l.scene.Inspect(ctx, l.Cluster, nil, nil, l.liveCRDs()); err != nil {
			return err
		}
		l.Verdict = l.scene.Classify(l.Record.TakeOver)
	}
	if l.Request.Change == nil || l.Request.Force || l.Record.Applied == nil {
		return nil
	}
	for _, other := range l.Catalog {
		if slices.Contains(l.Request.Leaving, other.Name) || !slices.ContainsFunc(other.Needs, func(n addon.Need) bool { return n.Addon == def.Name }) {
			continue
		}
		spec, _, err := Intent(ctx, l.Cluster, other)
		if err != nil {
			return err
		}
		if spec.On() {
			l.Dependents = append(l.Dependents, goal.Ref(other))
		}
	}
	if def.Users == nil {
		return nil
	}
	users, err := def.Users(ctx, l.Cluster)
	l.Dependents = append(l.Dependents, users...)
	return err
}

// Intent reads what is wanted of any add-on, and whether it has an Addon.
func Intent(ctx context.Context, c client.Reader, def *addon.Definition) (spec intent.Spec, managed bool, err error) {
	stored, err := record.Load(ctx, c, def.Name)
	if err != nil {
		return spec, false, err
	}
	found, err := Addon(ctx, c, def.Name)
	if found != nil {
		spec, err = intent.FromAPI(found.Spec)
	}
	return spec.Over(stored.Accepted), found != nil, err
}
