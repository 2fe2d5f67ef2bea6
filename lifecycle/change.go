package lifecycle

import (
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/pass"
	"addonctl.dev/addonctl/lifecycle/internal/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Change is a user's request for one add-on. What it omits keeps its last value.
type Change struct {
	Name string
	// Enabled is nil for an update, which is refused for an add-on that was never enabled.
	Enabled   *bool
	Version   string
	Namespace string
	// Values are merged deeply onto those in force. Null means no change.
	Values map[string]any
	// Unset lists the paths of the values to drop.
	Unset [][]string
	// TakeOver consents to replacing a live install of someone else's.
	TakeOver bool
	// Purge also deletes the CRDs and users' objects, after a backup.
	Purge bool
	// Force disables an add-on that others still need.
	Force bool
}

func (c Change) intent() *intent.Change {
	return &intent.Change{Enabled: c.Enabled, Version: c.Version, Namespace: c.Namespace, Values: c.Values, Unset: c.Unset}
}

func (c Change) enables() bool { return c.Enabled != nil && *c.Enabled }

func (c Change) disables() bool { return c.Enabled != nil && !*c.Enabled }

// RunOptions say how an operation runs.
type RunOptions struct {
	// DryRun returns the steps, and changes nothing.
	DryRun bool
	// NoWait returns once the change is applied, without the proof.
	NoWait bool
	// Retry tries a change again that was rolled back.
	Retry bool
	// Timeout is 5 minutes when zero. Taking a failed change back may take 2 minutes more.
	Timeout time.Duration
}

// Validate checks as much of the changes as needs no cluster.
func Validate(catalog addon.Catalog, changes []Change) error {
	for i, change := range changes {
		def, err := find(orDefault(catalog), change.Name)
		if err != nil {
			return err
		}
		refuse := func(why string) error { return &report.InputError{Message: def.Name + ": " + why} }
		switch {
		case slices.ContainsFunc(changes[:i], func(c Change) bool { return c.Name == change.Name }):
			return refuse("it is given twice; merge the two")
		case change.Purge && !change.disables():
			return refuse("only an add-on that is being disabled can be purged")
		}
		if err := intent.Validate(def, change.intent().Apply(intent.Spec{}, intent.Spec{}).Over(intent.Spec{})); err != nil {
			return refuse(err.Error())
		}
		if len(change.Unset) == 0 {
			continue
		}
		schema, err := values.LoadSchema(def.Chart)
		for _, path := range change.Unset {
			if err == nil {
				_, err = schema.At(path)
			}
		}
		if err != nil {
			return refuse(err.Error())
		}
	}
	return nil
}

// Apply makes the changes, all or none, and waits for the proof.
func (c *Client) Apply(ctx context.Context, changes []Change, o RunOptions) (*report.Result, error) {
	if err := Validate(c.catalog, changes); err != nil {
		return nil, err
	}
	var leaving []string
	for _, change := range changes {
		if change.disables() {
			leaving = append(leaving, change.Name)
		}
	}
	var jobs []pass.Job
	for _, change := range changes {
		if change.TakeOver && o.NoWait {
			return nil, &report.InputError{Message: "a take-over must wait for its proof, to put the old install back if that fails; leave --no-wait out"}
		}
		jobs = append(jobs, pass.Job{Def: c.catalog.Find(change.Name), Request: goal.Request{
			Change: change.intent(), Leaving: leaving, TakeOver: change.TakeOver, Purge: change.Purge, Force: change.Force, Retry: o.Retry, NoWait: o.NoWait,
		}})
	}
	result, err := c.run(ctx, o, jobs...)
	if err == nil && result.Succeeded && slices.ContainsFunc(changes, Change.enables) {
		result.Manager = new(c.manager(ctx))
	}
	return result, err
}

// Reconcile makes one pass over the named add-ons, or over all. One that is blocked holds up no other.
func (c *Client) Reconcile(ctx context.Context, names []string, o RunOptions) (*report.Result, error) {
	defs, err := findAll(c.catalog, names)
	if err != nil {
		return nil, err
	}
	run := pass.Run{DryRun: o.DryRun, Timeout: o.Timeout}
	for _, def := range defs {
		run.Jobs = append(run.Jobs, pass.Job{Def: def, Request: goal.Request{Retry: o.Retry, NoWait: o.NoWait}})
	}
	result, err := c.env.Run(ctx, run)
	if err != nil || len(names) > 0 {
		return result, err
	}
	strays, err := c.env.Strays(ctx, !o.DryRun)
	result.Addons, result.Succeeded = append(result.Addons, strays...), result.Succeeded && len(strays) == 0 && err == nil
	return result, c.env.Explain(err, false)
}

// Pause stops all repair of an add-on, or only its evictions, until Resume.
func (c *Client) Pause(ctx context.Context, name string, evictionsOnly bool, o RunOptions) (*report.Result, error) {
	def, err := find(c.catalog, name)
	if err != nil {
		return nil, err
	}
	if evictionsOnly && !gates(def) {
		return nil, &report.InputError{Message: name + " evicts nothing; leave --evictions out to pause its repair"}
	}
	if err := c.env.Reach(ctx); err != nil {
		return nil, err
	}
	pause := &record.Pause{Repair: !evictionsOnly, Evictions: evictionsOnly, By: c.env.Who(ctx), Since: c.cluster.Now().UTC().Truncate(time.Second)}
	return c.run(ctx, o, pass.Job{Def: def, Request: goal.Request{Pause: pause, NoWait: o.NoWait}, Once: true})
}

// Resume lifts every pause of an add-on, and makes a pass over it.
func (c *Client) Resume(ctx context.Context, name string, o RunOptions) (*report.Result, error) {
	def, err := find(c.catalog, name)
	if err != nil {
		return nil, err
	}
	return c.run(ctx, o, pass.Job{Def: def, Request: goal.Request{Pause: &record.Pause{}, NoWait: o.NoWait}})
}

func (c *Client) run(ctx context.Context, o RunOptions, jobs ...pass.Job) (*report.Result, error) {
	return c.env.Run(ctx, pass.Run{Jobs: jobs, DryRun: o.DryRun, Timeout: o.Timeout, Together: true})
}
