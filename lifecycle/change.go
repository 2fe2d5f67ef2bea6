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

	// replacesValues drops the values in force.
	replacesValues bool
}

func (c Change) intent(def *addon.Definition) *desire.Change {
	if c.DefinitionOnly {
		return nil
	}
	intent := &desire.Change{
		Enabled: c.Enabled, Version: c.Version, Namespace: c.Namespace, Values: c.Values, Unset: c.Unset, Options: c.Options,
		Whole: c.replacesValues,
	}
	if def.BuiltIn() && c.Values != nil {
		intent.Values = values.Normalize(c.Values)
	}
	return intent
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
	// Force lets a rollback go behind a change that may have migrated data.
	Force bool
	// Timeout is 5 minutes when zero. Taking a failed change back may take 2 minutes more.
	Timeout time.Duration
}

// Validate checks as much of the changes as needs no cluster. A name that the catalogue lacks may be one that a cluster declares.
func Validate(catalog addon.Catalog, changes []Change) error {
	for i, change := range changes {
		refuse := func(why string) error { return &report.InputError{Message: change.Name + ": " + why} }
		switch {
		case slices.ContainsFunc(changes[:i], func(c Change) bool { return c.Name == change.Name }):
			return refuse("it is given twice; merge the two")
		case change.Purge && !change.disables():
			return refuse("only an add-on that is being disabled can be purged")
		}
		def := orDefault(catalog).Find(change.Name)
		if def == nil || !def.BuiltIn() || change.DefinitionOnly {
			continue
		}
		if err := desire.Validate(def, change.intent(def).Apply(record.Spec{}, record.Spec{}).Over(record.Spec{})); err != nil {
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
	all, jobs, err := c.jobs(ctx, slices.Clone(changes), o)
	if err != nil {
		return nil, err
	}
	result, err := all.run(ctx, o, jobs...)
	if err == nil && !o.DryRun {
		c.followWithManager(ctx, jobs, result, o)
	}
	if err == nil && result.Succeeded && slices.ContainsFunc(changes, Change.enables) {
		result.Manager = new(c.manager(ctx))
	}
	return result, err
}

// jobs turns changes into requests, and returns the client that knows every add-on which they concern.
func (c *Client) jobs(ctx context.Context, changes []Change, o RunOptions) (all *Client, jobs []engine.Job, err error) {
	var names, leaving []string
	for _, change := range changes {
		names = append(names, change.Name)
		if change.disables() {
			leaving = append(leaving, change.Name)
		}
	}
	if len(leaving) > 0 {
		all, err = c.withDeclared(ctx, names...) // Any of them may need what leaves.
	} else {
		all, err = c.knowing(ctx, names...)
	}
	if err != nil {
		return nil, nil, err
	}
	adoptions := make([]*desire.Adoption, len(changes))
	for i, change := range changes {
		builtIn := c.catalog.Find(change.Name) != nil
		if change.TakeOver && builtIn && o.NoWait {
			return nil, nil, &report.InputError{
				Message: "a take-over must wait for its proof, to put the old install back if that fails; leave --no-wait out",
			}
		}
		if change.TakeOver && !builtIn {
			adoptions[i], err = all.adoption(ctx, &changes[i])
			if err != nil {
				return nil, nil, c.engine.Explain(err)
			}
		}
	}
	all, err = all.declare(changes)
	if err != nil {
		return nil, nil, err
	}
	for i, change := range changes {
		def, err := find(all.catalog, change.Name)
		if err != nil {
			return nil, nil, err
		}
		request := desire.Request{
			Change: change.intent(def), Leaving: leaving, Charts: change.Charts, Adoption: adoptions[i],
			TakeOver: change.TakeOver, Purge: change.Purge, Force: change.Force, Retry: o.Retry,
		}
		if change.Definition != nil {
			request.Definition = def.Declared
		}
		jobs = append(jobs, engine.Job{Def: def, Request: request})
	}
	return all, jobs, nil
}

// Reconcile makes one pass over the named add-ons, or over all. One that is blocked holds up no other.
func (c *Client) Reconcile(ctx context.Context, names []string, o RunOptions) (*report.Result, error) {
	c, err := c.knowing(ctx, names...)
	if err != nil {
		return nil, err
	}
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
	c, err := c.knowing(ctx, name)
	if err != nil {
		return nil, err
	}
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
	c, err := c.knowing(ctx, name)
	if err != nil {
		return nil, err
	}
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
