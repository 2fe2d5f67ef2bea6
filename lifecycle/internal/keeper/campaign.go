// Package keeper is the controller of one cluster: it leads, watches, and runs a pass for every reason to.
package keeper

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

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
)

// Settings are what all keepers of one process share.
type Settings struct {
	Catalog addon.Catalog
	// Identity is unique to the process.
	Identity string
	Metrics  *Metrics
	// LeaseDuration and SettleTime have defaults.
	LeaseDuration, SettleTime time.Duration
}

// Duration is how long a Lease of this process lasts.
func (s Settings) Duration() time.Duration { return cmp.Or(s.LeaseDuration, 15*time.Second) }

// Campaign keeps a cluster's add-ons whenever it holds that cluster's manager Lease, until the context ends.
// A hub takes the same Lease as a manager inside the cluster, so the two never both act.
func Campaign(ctx context.Context, c *cluster.Cluster, name string, s Settings) error {
	log := logr.FromContextOrDiscard(ctx)
	lease := metav1.ObjectMeta{Namespace: cluster.HomeNamespace, Name: cluster.ManagerLease}
	return s.Hold(ctx, c, lease, func(ctx context.Context) {
		log.Info("leading", "identity", s.Identity)
		if err := keep(ctx, c, name, s); err != nil {
			log.Error(err, "cannot keep the add-ons")
		}
		s.Metrics.forget(name)
		log.Info("no longer leading")
	})
}

// Hold calls lead whenever this process holds the Lease, and campaigns again when it has lost it.
func (s Settings) Hold(ctx context.Context, c *cluster.Cluster, lease metav1.ObjectMeta, lead func(context.Context)) error {
	config := *c.Config
	// One request that hangs must not use up the whole time to renew.
	config.Timeout = s.Duration() / 3
	leases, err := coordinationv1.NewForConfig(&config)
	if err != nil {
		return err
	}
	// The elector does not wait for its callback, and one term must end before the next begins.
	var term sync.Mutex
	for ctx.Err() == nil {
		campaign, resign := context.WithCancel(ctx)
		leaderelection.RunOrDie(campaign, leaderelection.LeaderElectionConfig{
			Lock: &resourcelock.LeaseLock{
				LeaseMeta: lease, Labels: lease.Labels, Client: leases, LockConfig: resourcelock.ResourceLockConfig{Identity: s.Identity},
			},
			LeaseDuration: s.Duration(), RenewDeadline: s.Duration() * 2 / 3, RetryPeriod: s.Duration() * 2 / 15, ReleaseOnCancel: true,
			Callbacks: leaderelection.LeaderCallbacks{
				OnStartedLeading: func(ctx context.Context) {
					term.Lock()
					defer term.Unlock()
					defer resign()
					lead(ctx)
				},
				OnStoppedLeading: func() {},
			},
		})
		resign()
	}
	term.Lock()
	defer term.Unlock()
	return nil
}
