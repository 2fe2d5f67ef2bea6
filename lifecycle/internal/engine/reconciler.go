package engine

import (
	"cmp"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
)

// Caller says who receives the result of a pass.
type Caller int

// The callers.
const (
	// Command is a user's, who reads the result.
	Command Caller = iota
	// Manager has no reader, so every result goes into the Addon's status.
	Manager
	// Viewer changes nothing, and may lack rights.
	Viewer
)

// Policy holds what differs between the callers of a pass.
type Policy struct {
	Caller Caller
	// NoProof ends once the change is applied.
	NoProof bool
	// OnePass waits for nothing. It succeeds when its writes do, whatever the add-on's health.
	OnePass bool
}

// Reconciler passes over one add-on, again and again. It is for one goroutine.
// All that must outlast it is in the record; what it remembers only saves work.
type Reconciler struct {
	writer
	def    *addon.Definition
	policy Policy
	reader observe.Reader

	// recent is a pass that the next one may start from.
	recent *pass
	// preflightHash skips the preflight while the desired state is unchanged.
	preflightHash string
	// patientFrom is the time of the last repair or outage. The wait for each fault starts again then.
	patientFrom time.Time
	// provenAt is when every proof last ran and passed. It is zero after a fault.
	provenAt time.Time
	// began is when a command started to wait. It is zero for the manager.
	began  time.Time
	checks checks
	rights ownRights
	// warnings come from earlier plans. They are kept, since the next plan no longer sees their cause.
	warnings []addon.Finding
	// held are the objects that a command deleted while they had a finalizer.
	held []kube.ID
}

// NewReconciler makes a Reconciler.
func (e *Engine) NewReconciler(def *addon.Definition, policy Policy) *Reconciler {
	return &Reconciler{writer: writer{engine: e, name: def.Name}, def: def, policy: policy, reader: observe.Reader{
		Cluster: e.Cluster, Catalog: e.Catalog, Renderer: &desire.Renderer{Cluster: e.Cluster, Def: def, Fetch: e.Fetch},
		SettleTime: cmp.Or(e.SettleTime, defaultSettleTime),
		// What the manager may not read must not keep it from guarding the gate, and from saying so.
		Lenient:    policy.Caller != Command,
		IgnorePods: policy.NoProof,
	}}
}

// afterFailure forgets what a failed pass may have made untrue.
func (r *Reconciler) afterFailure(err error) {
	r.recent = nil
	if unavailable(err) {
		r.patientFrom = r.engine.Cluster.Now()
	}
}
