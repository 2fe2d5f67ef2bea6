package kube

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ErrLeaseLost is the error of a write after the Lease was lost or freed.
var ErrLeaseLost = errors.New("this writer no longer holds the add-on's Lease")

// LeaseName is the name of an add-on's Lease.
func LeaseName(addon string) string { return "addonctl-" + addon }

// Lock is one writer's claim on one Lease. The Lease exists only while it is held, so taking it is one request.
type Lock struct {
	Cluster *Cluster
	Name    string
	// Holder is unique to this writer, and names it for a person.
	Holder   string
	Duration time.Duration

	// Expiry is judged by how long we have seen the Lease unchanged, since clocks differ between machines.
	seenVersion string
	seenSince   time.Time
}

// BusyError says who holds the Lease.
type BusyError struct{ Holder string }

func (e *BusyError) Error() string { return e.Holder + " holds the add-on's Lease" }

// Acquire waits for the Lease until the deadline, and says for whom.
func (l *Lock) Acquire(ctx context.Context, deadline time.Time, waiting func(holder string)) (*Turn, error) {
	for {
		asked := time.Now()
		lease, err := l.try(ctx)
		var busy *BusyError
		switch {
		case err == nil:
			return l.hold(ctx, lease, asked)
		case !errors.As(err, &busy):
			return nil, fmt.Errorf("take the add-on's Lease: %w", err)
		case time.Now().After(deadline):
			return nil, err
		case busy.Holder != anotherWriter:
			waiting(busy.Holder)
		}
		if err := Sleep(ctx, 50*time.Millisecond+rand.N(100*time.Millisecond)); err != nil {
			return nil, err
		}
	}
}

const anotherWriter = "another writer"

func (l *Lock) try(ctx context.Context) (*coordinationv1.Lease, error) {
	now := metav1.NowMicro()
	mine := &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{Namespace: HomeNamespace, Name: l.Name},
		Spec: coordinationv1.LeaseSpec{
			HolderIdentity:       &l.Holder,
			LeaseDurationSeconds: ptr.To(int32(math.Ceil(l.Duration.Seconds()))),
			AcquireTime:          &now,
			RenewTime:            &now,
		},
	}
	if l.seenVersion == "" {
		if err := l.Cluster.Create(ctx, mine); !apierrors.IsAlreadyExists(err) {
			return mine, err
		}
	}
	var current coordinationv1.Lease
	if err := l.Cluster.Get(ctx, client.ObjectKeyFromObject(mine), &current); apierrors.IsNotFound(err) {
		l.seenVersion = ""
		return l.try(ctx)
	} else if err != nil {
		return nil, err
	}
	if current.ResourceVersion != l.seenVersion {
		l.seenVersion, l.seenSince = current.ResourceVersion, time.Now()
	}
	holder := ptr.Deref(current.Spec.HolderIdentity, "")
	duration := time.Duration(ptr.Deref(current.Spec.LeaseDurationSeconds, 0)) * time.Second
	if holder != "" && holder != l.Holder && time.Since(l.seenSince) < duration {
		return nil, &BusyError{holder}
	}
	l.seenVersion = ""
	mine.ResourceVersion = current.ResourceVersion
	err := l.Cluster.Update(ctx, mine)
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return nil, &BusyError{anotherWriter}
	}
	return mine, err
}

// Turn is a turn to write.
type Turn struct {
	// Cluster refuses every write once the turn is over.
	Cluster *Cluster

	lock      *Lock
	lease     *coordinationv1.Lease
	turn      context.Context
	end       context.CancelCauseFunc
	renewedAt atomic.Pointer[time.Time]
	stopped   chan struct{}
}

func (l *Lock) hold(ctx context.Context, lease *coordinationv1.Lease, asked time.Time) (*Turn, error) {
	t := &Turn{lock: l, lease: lease, stopped: make(chan struct{})}
	t.turn, t.end = context.WithCancelCause(ctx)
	t.renewedAt.Store(&asked)
	go t.renew()
	var err error
	t.Cluster, err = over(l.Cluster.Config, fence{t, l.Cluster.HTTP.Transport}, l.Cluster.clock)
	if err != nil {
		t.Release()
		return nil, err
	}
	return t, nil
}

// remaining is how much longer we may write. It ends a third of the duration before anyone else may begin.
func (t *Turn) remaining() time.Duration {
	return t.lock.Duration*2/3 - time.Since(*t.renewedAt.Load())
}

func (t *Turn) renew() {
	defer close(t.stopped)
	ticker := time.NewTicker(t.lock.Duration / 6)
	defer ticker.Stop()
	for {
		select {
		case <-t.turn.Done():
			return
		case <-ticker.C:
		}
		asked := time.Now()
		renewed := t.lease.DeepCopy()
		renewed.Spec.RenewTime = ptr.To(metav1.NewMicroTime(asked))
		ctx, cancel := context.WithTimeout(t.turn, t.remaining())
		err := t.lock.Cluster.Update(ctx, renewed)
		cancel()
		switch {
		case err == nil:
			t.lease = renewed
			t.renewedAt.Store(&asked)
		case apierrors.IsConflict(err), apierrors.IsNotFound(err), t.remaining() <= 0:
			t.end(ErrLeaseLost)
		}
	}
}

// Release ends the turn and frees the Lease, even after the context was cancelled. If it cannot, the Lease expires.
func (t *Turn) Release() {
	t.end(ErrLeaseLost)
	<-t.stopped
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.turn), 3*time.Second)
	defer cancel()
	lease := t.lease
	for range 3 {
		err := t.lock.Cluster.Delete(ctx, lease, client.Preconditions{UID: &lease.UID, ResourceVersion: &lease.ResourceVersion})
		if client.IgnoreNotFound(err) == nil {
			return
		}
		// A renewal may have landed without our hearing of it.
		current := &coordinationv1.Lease{}
		if t.lock.Cluster.Get(ctx, client.ObjectKeyFromObject(lease), current) != nil ||
			ptr.Deref(current.Spec.HolderIdentity, "") != t.lock.Holder {
			return
		}
		lease = current
	}
}

// fence stops writes at the transport, because Helm takes no context and goes on applying after a failure.
type fence struct {
	held *Turn
	next http.RoundTripper
}

func (f fence) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet && f.held.remaining() <= 0 {
		f.held.end(ErrLeaseLost)
	}
	if err := context.Cause(f.held.turn); err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	// The response's body is read after we return, so only the end of the turn cancels the request.
	ctx, cancel := context.WithCancel(request.Context())
	context.AfterFunc(f.held.turn, cancel)
	return f.next.RoundTrip(request.WithContext(ctx))
}

// Leader names the manager that watches a cluster, or is empty when none does.
func Leader(ctx context.Context, c *Cluster) (string, error) {
	var lease coordinationv1.Lease
	if err := c.Get(ctx, client.ObjectKey{Namespace: HomeNamespace, Name: ManagerLease}, &lease); err != nil {
		return "", client.IgnoreNotFound(err)
	}
	duration := time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0)) * time.Second
	if lease.Spec.RenewTime == nil || c.Now().Sub(lease.Spec.RenewTime.Time) > duration {
		return "", nil
	}
	return ptr.Deref(lease.Spec.HolderIdentity, ""), nil
}
