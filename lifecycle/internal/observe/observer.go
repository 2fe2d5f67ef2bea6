package observe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/drift"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/record"
)

// Observer looks at one add-on in one cluster, and remembers what saves the next look some work.
type Observer struct {
	Cluster *cluster.Cluster
	Catalog addon.Catalog
	Def     *addon.Definition
	// SettleTime is how long the API servers must agree on a new Kubernetes version.
	SettleTime time.Duration
	// Lenient lists what the caller may not read, instead of failing.
	Lenient bool

	Detector drift.Detector
	Backoff  drift.Backoff

	settler settler
	renders []rendering
	// cleanAt is when a survey last found nothing of anyone else's.
	cleanAt time.Time
	// allServed names the stored release that was last found to hold no unserved kind.
	allServed string
	// rightCRDs holds, by name, the resourceVersion and add-on version at which each CRD last needed nothing.
	rightCRDs sync.Map
}

type rendering struct {
	target record.Target
	set    *desired.Set
}

// Render renders a target, or returns one of the last few renderings.
func (o *Observer) Render(target record.Target) (*desired.Set, error) {
	for _, r := range o.renders {
		if r.target.Same(&target) && r.target.Kubernetes == target.Kubernetes {
			return r.set, nil
		}
	}
	set, err := desired.Render(o.Def, target)
	if err == nil {
		o.renders = append(o.renders[max(0, len(o.renders)-2):], rendering{target, set})
	}
	return set, err
}

// look is one observation under way.
type look struct {
	*Observer
	*World
	mutex sync.Mutex
	scene *adopt.Scene
	// carried is set when the user asks for a take-over.
	carried addon.Carried
}

// Observe reads the intent, works out the goal, and reads what the goal concerns.
func (o *Observer) Observe(ctx context.Context, request goal.Request) (*World, error) {
	w := &World{Def: o.Def, Now: time.Now(), Request: request, Live: map[addon.ObjectRef]*object.Object{}}
	l := &look{Observer: o, World: w}
	if err := l.resolve(ctx); err != nil || len(w.Goal.Blockers) > 0 {
		return w, err
	}
	if err := l.readLive(ctx); err != nil {
		return w, err
	}
	if w.Goal.Frozen || len(w.Unread) > 0 {
		return w, nil
	}
	if w.Goal.Set == nil {
		return w, l.each(ctx, l.readUnserved, l.readInstances, l.readDependents, l.readTakeOver, l.readPods, l.readAccountUsers)
	}
	if err := l.decideCertificate(); err != nil {
		return w, err
	}
	return w, l.each(ctx, l.readUnserved, l.readInstances, l.classify, l.detectDrift, l.readBefore, l.readAccountUsers)
}

// each runs reads side by side.
func (l *look) each(ctx context.Context, reads ...func(context.Context) error) error {
	var group errgroup.Group
	for _, read := range reads {
		group.Go(func() error {
			err := read(ctx)
			if !l.Lenient || !apierrors.IsForbidden(err) {
				return err
			}
			l.mutex.Lock()
			defer l.mutex.Unlock()
			l.Unread = append(l.Unread, err.Error())
			slices.Sort(l.Unread)
			return nil
		})
	}
	return group.Wait()
}

func (l *look) resolve(ctx context.Context) error {
	def := l.World.Def
	var seen *version.Version
	var recordErr error
	addonUnread := true
	err := l.each(ctx,
		func(ctx context.Context) (err error) {
			seen, err = ServerVersion(ctx, l.Cluster)
			return err
		},
		func(ctx context.Context) (err error) {
			l.Addon, err = Addon(ctx, l.Cluster, def.Name)
			addonUnread = err != nil
			return err
		},
		func(ctx context.Context) error {
			// Without the record nothing can be said, however leniently.
			l.Stored, recordErr = record.Load(ctx, l.Cluster, def.Name)
			return nil
		})
	if err = cmp.Or(err, recordErr); err == nil {
		err = l.each(ctx, l.recall)
	}
	if err != nil {
		return err
	}
	recorded := ""
	if l.Record.Applied != nil {
		recorded = l.Record.Applied.Kubernetes
	}
	if l.Kubernetes, err = l.settler.settle(ctx, l.Cluster, seen, recorded, l.SettleTime); err != nil {
		return err
	}
	in := goal.Input{Def: def, Request: l.Request, Record: l.Record, Kubernetes: l.Kubernetes.Settled, Render: l.Render}
	if l.Addon != nil {
		spec, err := intent.FromAPI(l.Addon.Spec)
		if err != nil {
			return fmt.Errorf("%s: %w", goal.Ref(def), err)
		}
		in.Spec = &spec
	} else if addonUnread {
		in.Spec = &l.Record.Accepted
	}
	if l.Request.TakeOver || l.Record.TakeOver != nil {
		if l.scene, err = adopt.Survey(ctx, l.Cluster, def); err != nil {
			return err
		}
		if l.Request.TakeOver {
			if l.carried, err = l.scene.Carry(ctx, l.Cluster); err != nil {
				return err
			}
		}
		if in.Earlier, in.Carried = l.scene.Version(), l.carried.Values; l.Record.TakeOver != nil {
			in.Carried = l.Record.TakeOver.Carried
		}
	}
	l.Goal, err = goal.Resolve(in)
	return err
}

// Addon reads an Addon. It returns nil when the Addon, or its CRD, is not there.
func Addon(ctx context.Context, c client.Reader, name string) (*v1alpha1.Addon, error) {
	found := &v1alpha1.Addon{}
	err := c.Get(ctx, client.ObjectKey{Name: name}, found)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read the Addon %s: %w", name, err)
	}
	return found, nil
}
