package manager

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationv1 "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// settings are what all controllers of one process share.
type settings struct {
	Options
	// Identity is unique to the process.
	Identity string
	Metrics  *metrics
}

// Duration is how long a Lease of this process lasts.
func (s settings) Duration() time.Duration { return cmp.Or(s.LeaseDuration, 15*time.Second) }

// campaign manages a cluster's add-ons whenever it holds that cluster's manager Lease, until the context ends.
// A hub takes the same Lease as a manager inside the cluster, so the two never both act.
func campaign(ctx context.Context, c *kube.Cluster, name string, s settings) error {
	log := logr.FromContextOrDiscard(ctx)
	lease := metav1.ObjectMeta{Namespace: kube.HomeNamespace, Name: kube.ManagerLease}
	return s.hold(ctx, c, lease, func(ctx context.Context) {
		log.Info("leading", "identity", s.Identity)
		s.Metrics.lead(name)
		control(ctx, c, name, s)
		s.Metrics.forget(name)
		log.Info("no longer leading")
	})
}

// hold calls lead whenever this process holds the Lease, and campaigns again when it has lost it.
func (s settings) hold(ctx context.Context, c *kube.Cluster, lease metav1.ObjectMeta, lead func(context.Context)) error {
	config := *c.Config
	// One request that hangs must not use up the whole time to renew.
	config.Timeout = s.Duration() / 3
	leases, err := coordinationv1.NewForConfig(&config)
	if err != nil {
		return err
	}
	lock := &resourcelock.LeaseLock{
		LeaseMeta: lease, Labels: lease.Labels, Client: leases, LockConfig: resourcelock.ResourceLockConfig{Identity: s.Identity},
	}
	for ctx.Err() == nil {
		s.term(ctx, lock, lead)
	}
	return nil
}

// term waits for the Lease, leads, and frees the Lease only after the work has stopped. It is renewed until then.
func (s settings) term(ctx context.Context, lock resourcelock.Interface, lead func(context.Context)) {
	election, endElection := context.WithCancel(context.WithoutCancel(ctx))
	elected := make(chan context.Context, 1)
	var electing sync.WaitGroup
	electing.Go(func() {
		leaderelection.RunOrDie(election, leaderelection.LeaderElectionConfig{
			Lock: lock, LeaseDuration: s.Duration(), RenewDeadline: s.Duration() * 2 / 3, RetryPeriod: s.Duration() * 2 / 15,
			Callbacks: leaderelection.LeaderCallbacks{
				OnStartedLeading: func(leading context.Context) { elected <- leading },
				OnStoppedLeading: func() {},
			},
		})
	})
	select {
	case <-ctx.Done():
	case leading := <-elected:
		work, stop := context.WithCancel(leading)
		defer context.AfterFunc(ctx, stop)()
		lead(work)
		stop()
	}
	endElection()
	electing.Wait()
	last := context.WithoutCancel(ctx)
	if held, _, err := lock.Get(last); err == nil && held.HolderIdentity == s.Identity {
		held.HolderIdentity, held.LeaseDurationSeconds = "", 1
		_ = lock.Update(last, *held) // If this fails, the Lease expires.
	}
}
