package plan

import (
	"fmt"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

func (p *planner) operation() record.Operation {
	earlier := p.want.Request.Revision
	switch {
	case p.want.Adopted == p.want.Target:
		return record.Adoption
	case !helm.EverDeployed(p.Revisions):
		return record.Install
	case p.Record.Proven.Same(p.want.Target), earlier != nil && earlier.Digest == p.want.Target.Digest:
		return record.Rollback
	}
	return record.Upgrade
}

// recordProgress begins an operation, carries one on, or tries one again from the hook at which it failed.
func (p *planner) recordProgress(operation record.Operation, set *desire.Set) {
	removes := func(o record.Operation) bool { return o == record.Delete || o == record.ForcedDelete }
	now, progress := p.Now.UTC(), p.next.Progress
	switch {
	case progress == nil, progress.Digest != set.Digest, removes(progress.Operation) != removes(operation):
		progress = &record.Progress{Operation: operation, Stage: record.PreHooks, Digest: set.Digest}
		if p.want.Before != nil {
			progress.From = p.want.Before.Digest
		}
	case progress.Failure != nil:
		p.next.Applied.Since, p.next.Applied.Failures = now, progress.Failure.Tries
	default:
		return
	}
	progress.Failure, progress.Since, progress.Try = nil, now, fmt.Sprintf("%.8s", kube.Digest(now, p.next.Serial))
	p.next.Progress = progress
}

// bar forbids a rollback to the proven chart, which may no longer understand the data.
func (p *planner) bar(reason string) {
	if proven := p.next.Proven; proven != nil && proven.Frozen.Chart != p.want.Target.Frozen.Chart {
		p.next.Barrier = &record.Barrier{Version: p.want.Target.Version, Before: proven.Frozen.Chart, Reason: reason}
	}
}

// advance moves to the next stage. It saves the record only if the operation has hooks, since any other can simply start again.
func (p *planner) advance(set *desire.Set, next record.Stage) {
	progress := p.next.Progress
	progress.Stage, progress.HooksDone = next, 0
	if len(set.HooksAt(record.PreHooks, progress.Operation))+len(set.HooksAt(record.PostHooks, progress.Operation)) > 0 {
		p.save("")
	}
}

// Fail plans the record that ends an operation whose write the API server has refused. It is empty when there is none.
func Fail(want *desire.Desired, seen *observe.Observed, cause addon.Finding) Plan {
	p := start(want, seen)
	if progress := p.next.Progress; progress != nil && want.Set != nil && progress.Digest == want.Set.Digest {
		p.failOperation(cause)
	}
	return p.plan()
}

// failOperation makes the next pass roll back. If no rollback is safe, the operation stops until it is tried again.
func (p *planner) failOperation(cause addon.Finding) {
	name := shell.Quote(p.Def.Name)
	if p.want.Set == nil {
		cause.Remedy = "cure that and disable it again, or skip the hooks: addonctl disable " + name + " --force"
		p.next.Progress.Failure = &record.Rejection{Cause: p.want.Secrets().Finding(cause)}
		p.save("the removal has failed")
		return
	}
	if head := p.Release.Head; head.InFlight() {
		p.addQuiet(head.Release.Ref(), MarkFailed{head})
	}
	p.next.Pending = 0
	fallback := p.next.Proven
	if fallback != nil && !fallback.Same(p.want.Target) && !p.next.Barrier.Bars(fallback.Version, fallback.Frozen.Chart) {
		p.reject(cause, *fallback)
		p.next.Progress = nil
	} else {
		cause.Remedy = "cure that, then: addonctl reconcile " + name + " --retry"
		p.next.Progress.Failure = p.rejection(cause)
		p.next.Progress.Failure.Target = record.Target{}
	}
	p.save("the change has failed")
}

// recordRemoval begins the removal of a declared add-on, whose hooks make it an operation like any other.
func (p *planner) recordRemoval() {
	if p.Def.BuiltIn() || p.want.Installed == nil || !p.Release.Head.Installed() {
		p.next.Progress = nil
		return
	}
	p.recordProgress(record.Delete, p.want.Installed)
	if p.want.Request.Force {
		p.next.Progress.Operation = record.ForcedDelete
	}
}
