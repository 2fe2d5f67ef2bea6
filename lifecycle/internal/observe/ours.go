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
		case object.Routes(o):
			state.Trusted = state.Trusted && live != nil && !slices.ContainsFunc(desired.Bundles(live), func(bundle []byte) bool {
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
	objects := l.Unreleased()
	if l.Current() {
		objects = slices.Concat(objects, l.Released)
	}
	var reads []func(context.Context) error
	for _, want := range objects {
		if live := l.Ours(object.Ref(want)); live != nil {
			reads = append(reads, func(ctx context.Context) error { return l.compare(ctx, want, live) })
		}
	}
	return l.each(ctx, reads...)
}

func (l *look) compare(ctx context.Context, want, live *object.Object) error {
	// A run that died may have left an object as Helm patched it, which is not always as it should be.
	found, err := l.Detector.Detect(ctx, l.Cluster, want, live, l.Record.Pending != 0)
	if found != nil {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		ref := object.Ref(want)
		l.Drifts[ref], l.Delays[ref] = found, l.Backoff.Delay(ref, found, l.Now)
	}
	return err
}

// readBefore notes what a change starts from, so that it is not blamed for older faults.
func (l *look) readBefore(ctx context.Context) error {
	applied := l.Record.Installed()
	if applied == nil || applied.Same(l.Goal.Target) {
		return nil
	}
	// What an older addonctl accepted may not render any more. The change then has no diff.
	if l.Before, _ = l.Render(*applied); l.Before == nil || !applied.Same(l.Record.Proven) {
		l.Failing = l.Record.Applied.AlreadyFailing
		return nil
	}
	health, err := prove.Examine(ctx, l.Cluster, l.Before, nil)
	l.Failing = health.Failing()
	return err
}

// readDependents finds what a user's disable would break.
func (l *look) readDependents(ctx context.Context) error {
	def := l.World.Def
	if l.Request.Purge && l.scene != nil {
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
