package lifecycle

import (
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Change is a user's request for one add-on. What it omits keeps its last value.
type Change struct {
	Name string
	// Enabled is nil for an update, which is refused for an add-on that was never enabled.
	Enabled   *bool
	Version   string
	Namespace string
	// Values are merged deeply onto those in force. Null means no change for a built-in add-on, and else what it means to Helm.
	Values map[string]any
	// Unset lists the paths of the values to drop.
	Unset [][]string
	// Options replace those in force, each by itself.
	Options v1alpha1.Options
	// Definition declares the add-on, or replaces its AddonDefinition. Every version in it has its digest.
	Definition *v1alpha1.AddonDefinitionSpec
	// VersionsOnly makes Definition replace only the versions of an AddonDefinition that exists, as --chart does.
	VersionsOnly bool
	// DefinitionOnly writes the AddonDefinition and no Addon. An add-on that is enabled follows it.
	DefinitionOnly bool
	// Charts are those of Definition's versions. They are stored in the cluster.
	Charts []*Chart
	// TakeOver consents to replacing a live install of someone else's.
	TakeOver bool
	// Purge also deletes the CRDs and users' objects, after a backup.
	Purge bool
	// Force disables an add-on that others still need.
	Force bool
}

func (c Change) intent() *desire.Change {
	return &desire.Change{Enabled: c.Enabled, Version: c.Version, Namespace: c.Namespace, Values: c.Values, Unset: c.Unset}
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
		if err := desire.Validate(def, change.intent().Apply(record.Spec{}, record.Spec{}).Over(record.Spec{})); err != nil {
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
	var jobs []engine.Job
	for _, change := range changes {
		if change.TakeOver && o.NoWait {
			return nil, &report.InputError{
				Message: "a take-over must wait for its proof, to put the old install back if that fails; leave --no-wait out",
			}
		}
		jobs = append(jobs, engine.Job{Def: c.catalog.Find(change.Name), Request: desire.Request{
			Change: change.intent(), Leaving: leaving,
			TakeOver: change.TakeOver, Purge: change.Purge, Force: change.Force, Retry: o.Retry,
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
	run := o.run()
	for _, def := range defs {
		run.Jobs = append(run.Jobs, engine.Job{Def: def, Request: desire.Request{Retry: o.Retry}})
	}
	result, err := c.engine.Run(ctx, run)
	if err != nil || len(names) > 0 {
		return result, err
	}
	unknown, err := c.engine.UnknownAddons(ctx, !o.DryRun)
	result.Addons = append(result.Addons, unknown...)
	result.Succeeded = result.Succeeded && len(unknown) == 0 && err == nil
	return result, c.engine.Explain(err)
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
	if err := c.engine.Reach(ctx); err != nil {
		return nil, err
	}
	pause := &record.Pause{Repair: !evictionsOnly, Evictions: evictionsOnly, By: c.engine.Who(ctx)}
	pause.Since = c.cluster.Now().UTC().Truncate(time.Second)
	run := o.run(engine.Job{Def: def, Request: desire.Request{Pause: pause}})
	run.Together, run.OnePass = true, true
	return c.engine.Run(ctx, run)
}

// Resume lifts every pause of an add-on, and makes a pass over it.
func (c *Client) Resume(ctx context.Context, name string, o RunOptions) (*report.Result, error) {
	def, err := find(c.catalog, name)
	if err != nil {
		return nil, err
	}
	return c.run(ctx, o, engine.Job{Def: def, Request: desire.Request{Pause: &record.Pause{}}})
}

func (c *Client) run(ctx context.Context, o RunOptions, jobs ...engine.Job) (*report.Result, error) {
	run := o.run(jobs...)
	run.Together = true
	return c.engine.Run(ctx, run)
}

func (o RunOptions) run(jobs ...engine.Job) engine.Run {
	return engine.Run{Jobs: jobs, DryRun: o.DryRun, Timeout: o.Timeout, Policy: engine.Policy{NoProof: o.NoWait}}
}
