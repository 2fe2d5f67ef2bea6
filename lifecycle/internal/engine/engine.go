// Package engine runs the pass: desire, observe, plan, act, prove, conclude, judge. Start at Reconciler.Once.
package engine

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"sync"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	defaultLeaseDuration = 15 * time.Second
	// defaultSettleTime leaves the manager, with its pause between passes, within half a minute of an upgrade.
	defaultSettleTime = 8 * time.Second
)

// Engine is what all passes over one cluster share.
type Engine struct {
	Cluster *kube.Cluster
	Catalog addon.Catalog
	// Actor is who the history and the Lease name. The default is the cluster's name for the caller.
	Actor    string
	Progress func(report.Progress)
	// Fetch gets a chart that is not stored in the cluster. It is nil where nothing may be fetched.
	Fetch func(context.Context, *addon.Definition, v1alpha1.ChartVersion) (*chart.Archive, error)
	// LeaseDuration and SettleTime have defaults.
	LeaseDuration, SettleTime time.Duration

	mutex sync.Mutex
}

// With is the same engine for another catalogue.
func (e *Engine) With(catalog addon.Catalog) *Engine {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return &Engine{
		Cluster: e.Cluster, Catalog: catalog, Actor: e.Actor, Progress: e.progress, Fetch: e.Fetch,
		LeaseDuration: e.LeaseDuration, SettleTime: e.SettleTime,
	}
}

// Who names the caller.
func (e *Engine) Who(ctx context.Context) string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.Actor == "" {
		review := &authenticationv1.SelfSubjectReview{}
		if err := e.Cluster.Create(ctx, review); err != nil {
			return "an unknown user"
		}
		e.Actor = review.Status.UserInfo.Username
	}
	return e.Actor
}

// holder is unique to one writer, and tells a person who it is.
func (e *Engine) holder(ctx context.Context) string {
	host, _ := os.Hostname() // The rest is enough without it.
	return fmt.Sprintf("%s on %s (process %d, %s)", e.Who(ctx), host, os.Getpid(), rand.Text()[:6])
}

func (e *Engine) progress(p report.Progress) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.Progress != nil {
		e.Progress(p)
	}
}
