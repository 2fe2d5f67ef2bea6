package manager

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"

	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// member is one cluster, with goroutines of its own, so that it holds up no other.
type member struct {
	kubeconfig []byte
	stop       context.CancelFunc
	stopped    atomic.Bool
}

func (h *hub) join(ctx context.Context, name string, kubeconfig []byte) *member {
	log := logr.FromContextOrDiscard(ctx).WithValues("cluster", name)
	ctx, stop := context.WithCancel(logr.NewContext(ctx, log))
	m := &member{kubeconfig: kubeconfig, stop: stop}
	h.running.Go(func() {
		defer m.stopped.Store(true)
		defer h.Metrics.leave(name)
		log.Info("member joined")
		if err := h.manage(ctx, name, kubeconfig); err != nil {
			h.Metrics.setReachable(name, false)
			log.Error(err, "member refused")
			<-ctx.Done()
		}
		log.Info("member left")
	})
	return m
}

func (h *hub) manage(ctx context.Context, name string, kubeconfig []byte) error {
	config, err := restConfig(kubeconfig)
	if err != nil {
		return err
	}
	c, err := kube.New(config)
	if err != nil {
		return err
	}
	defer utilnet.CloseIdleConnectionsFor(c.HTTP.Transport)
	e := &engine.Engine{Cluster: c}
	reach := func(ctx context.Context) bool {
		err := e.Reach(ctx)
		if ctx.Err() == nil {
			h.Metrics.setReachable(name, err == nil)
			if err != nil {
				logr.FromContextOrDiscard(ctx).Error(err, "member does not answer")
			}
		}
		return err == nil
	}
	for ctx.Err() == nil {
		backoff := wait.Backoff{Duration: time.Second, Factor: 2, Jitter: 0.2, Steps: 5, Cap: h.Duration()}.DelayFunc()
		_ = backoff.Until(ctx, true, true, func(ctx context.Context) (bool, error) { return reach(ctx), nil }) // It ends only with the context.
		reachable, lost := context.WithCancel(ctx)
		go func() {
			defer lost()
			_ = wait.PollUntilContextCancel(reachable, h.Duration(), false, func(ctx context.Context) (bool, error) { return !reach(ctx), nil })
		}()
		err := campaign(reachable, c, name, h.settings)
		lost()
		if err != nil {
			return err
		}
	}
	return nil
}
