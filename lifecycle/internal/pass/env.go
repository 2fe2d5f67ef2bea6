// Package pass runs the engine: observe, plan, act, prove, report. The commands and the manager run the same pass.
package pass

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"sync"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	defaultLeaseDuration = 15 * time.Second
	// defaultSettleTime leaves the manager, with its pause between looks, within half a minute of an upgrade.
	defaultSettleTime = 8 * time.Second
)

// Env is what all passes over one cluster share.
type Env struct {
	Cluster *cluster.Cluster
	Catalog addon.Catalog
	// Actor is who the history and the Lease name. The default is the cluster's name for the caller.
	Actor    string
	Progress func(report.Progress)
	// LeaseDuration and SettleTime have defaults.
	LeaseDuration, SettleTime time.Duration

	mutex sync.Mutex
}

// Who names the caller.
func (e *Env) Who(ctx context.Context) string {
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
func (e *Env) holder(ctx context.Context) string {
	host, _ := os.Hostname() // The rest is enough without it.
	return fmt.Sprintf("%s on %s (process %d, %s)", e.Who(ctx), host, os.Getpid(), rand.Text()[:6])
}

func (e *Env) tell(news report.Progress) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.Progress != nil {
		e.Progress(news)
	}
}

// actor is the caller's name, if that is known without asking.
func (e *Env) actor() string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.Actor
}
