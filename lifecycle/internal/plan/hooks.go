package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// runHooks plans the hooks of a stage, if the operation is at it, and then moves on to the next. It is false when one has failed.
// The steps after a Job or a Pod are only a forecast: the pass ends there, and a later one plans them again.
func (p *planner) runHooks(set *desire.Set, stage, next record.Stage) bool {
	progress := p.next.Progress
	if progress == nil || progress.Stage != stage {
		return true
	}
	if p.hooks == nil {
		p.hooks = maps.Clone(p.Hooks)
	}
	hooks := set.HooksAt(stage, progress.Operation)
	if stage == record.PreHooks && slices.ContainsFunc(hooks[min(progress.HooksDone, len(hooks)):], p.mayStartPod) {
		for _, relaxed := range p.Relaxed {
			p.add(report.Update, kube.Ref(relaxed), "it is down and would refuse the hook's pod, so it lets pods pass until the change is written",
				"", Update{Object: relaxed})
		}
	}
	for i := progress.HooksDone; i < len(hooks); i++ {
		want := desire.HookObject(hooks[i], *progress)
		live := p.hooks[kube.Ref(want)]
		if !desire.OfThisRun(live, *progress) {
			p.startHook(want, live)
		} else if cause := p.hookFailure(live); cause != nil {
			p.failOperation(*cause)
			if desire.StateOfHook(live) == desire.HookRunning {
				p.add(report.Delete, kube.Ref(live), "it must not go on after the change has failed", "", Delete{live})
				delete(p.hooks, kube.Ref(live))
			}
			p.deleteHooks(hooks[i:i+1], *progress, chart.OnFailure)
			if p.next.Progress == nil {
				p.deleteHooks(hooks[:i], *progress, chart.OnSuccess)
			}
			return false
		}
		if desire.Runs(want) {
			p.awaitHook(want, live)
			progress.HooksDone = i + 1
			p.save("")
		}
	}
	// Until the stage is recorded as done, a later pass must find the objects that it has made.
	if last := len(hooks); last > 0 {
		progress.HooksDone = last
		p.save("")
	}
	p.deleteHooks(hooks, *progress, chart.OnSuccess)
	if next != stage {
		p.advance(set, next)
	}
	return true
}

func (p *planner) mayStartPod(hook chart.Hook) bool {
	live := p.hooks[kube.Ref(desire.HookObject(hook, *p.next.Progress))]
	return desire.Runs(hook.Object) && (!desire.OfThisRun(live, *p.next.Progress) || desire.StateOfHook(live) == desire.HookRunning)
}

// advance records the next stage only for an operation with hooks. Any other can simply start again.
func (p *planner) advance(set *desire.Set, next record.Stage) {
	progress := p.next.Progress
	progress.Stage, progress.HooksDone = next, 0
	if len(set.HooksAt(record.PreHooks, progress.Operation))+len(set.HooksAt(record.PostHooks, progress.Operation)) > 0 {
		p.save("")
	}
}

func (p *planner) event() string {
	return string(p.next.Progress.Stage) + "-" + string(p.next.Progress.Operation)
}

func (p *planner) startHook(want, live *kube.Object) {
	ref := kube.Ref(want)
	if live != nil && desire.IsStorage(live) {
		return
	}
	if live != nil && p.Ours(ref) == nil &&
		(live.GetAnnotations()["helm.sh/hook"] == "" || cmp.Or(live.GetLabels()[addon.AddonLabel], p.Def.Name) != p.Def.Name) {
		p.out.Refusals = append(p.out.Refusals, addon.Finding{
			Code: addon.NameTaken, Severity: addon.Error, Object: ref,
			Message: "a " + p.event() + " hook needs this name, and the object that has it is no hook of this add-on",
			Remedy:  "rename or remove that object",
		})
	}
	if live != nil {
		p.delete(live, "it is the hook's object from an earlier run")
		p.awaitDeletions()
	}
	p.add(report.Hook, ref, p.event(), "", Create{want})
	p.hooks[ref] = want
}

func (p *planner) awaitHook(want, live *kube.Object) {
	begun := desire.OfThisRun(live, *p.next.Progress)
	if !begun || desire.StateOfHook(live) == desire.HookRunning {
		p.add(report.Wait, kube.Ref(want), "until the "+p.event()+" hook has succeeded", "", AwaitHook{})
	}
	if begun && desire.StateOfHook(live) == desire.HookRunning && p.out.Waiting == "" {
		p.out.Waiting = fmt.Sprintf("the %s hook %s runs", p.event(), kube.Ref(want))
	}
	if proven := p.next.Proven; p.next.Progress.Operation == record.Upgrade && proven != nil && proven.Version != p.want.Target.Version {
		p.bar(fmt.Sprintf("the %s hook %s of %s has succeeded, and may have migrated data", p.event(), kube.Ref(want), p.want.Target.Version))
	}
}

func (p *planner) hookFailure(live *kube.Object) *addon.Finding {
	ref, timeout := kube.Ref(live), p.want.Accepted.ChangeTimeout()
	finding := &addon.Finding{Code: addon.HookFailed, Severity: addon.Error, Object: ref, Detail: p.HookLogs[ref]}
	switch state := desire.StateOfHook(live); {
	case state == desire.HookFailed:
		lines := strings.Split(strings.TrimSpace(finding.Detail), "\n")
		finding.Message = strings.TrimSuffix("the "+p.event()+" hook failed: "+lines[len(lines)-1], ": ")
	case state == desire.HookRunning && p.Now.Sub(live.GetCreationTimestamp().Time) > timeout:
		finding.Message = fmt.Sprintf("the %s hook has not ended within %s", p.event(), timeout)
	default:
		return nil
	}
	return finding
}

// deleteHooks deletes the objects of the hooks that have a policy. A Job that stays gets its time to live back.
func (p *planner) deleteHooks(hooks []chart.Hook, progress record.Progress, policy chart.DeletePolicy) {
	for _, hook := range slices.Backward(hooks) {
		ref := kube.Ref(desire.HookObject(hook, progress))
		switch live := p.hooks[ref]; {
		case live == nil, desire.IsStorage(live), live.GetLabels()[addon.AddonLabel] != p.Def.Name, kube.Terminating(live):
		case slices.Contains(hook.DeletePolicies, policy):
			p.add(report.Delete, ref, "its delete policy is "+string(policy), "", Delete{live})
			delete(p.hooks, ref)
		case desire.Expires(hook.Object) && !desire.Expires(live) && live.GetUID() != "":
			ttl, _, _ := unstructured.NestedFieldCopy(hook.Object.Object, "spec", "ttlSecondsAfterFinished")
			expiring := live.DeepCopy()
			_ = unstructured.SetNestedField(expiring.Object, ttl, "spec", "ttlSecondsAfterFinished") // The path holds maps.
			p.addQuiet(ref, Update{Object: expiring})
		}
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

// failOperation makes the next pass go back. Where there is nothing safe to go back to, the operation stops until it is tried again.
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

// deleteFinalized first deletes the objects whose finalizers the add-on's own pods may serve.
func (p *planner) deleteFinalized() {
	if p.next.Progress == nil || p.next.Progress.Operation != record.Delete {
		return
	}
	waits := false
	for _, id := range p.Record.Objects {
		live := p.Ours(id.ObjectRef)
		if live != nil && len(live.GetFinalizers()) > 0 && !kube.Scheme().Recognizes(live.GroupVersionKind()) && !desire.HoldsData(live) {
			p.releaseClaims(live)
			p.delete(live, "the add-on is disabled")
			waits = true
		}
	}
	if waits {
		p.awaitDeletions()
	}
}

// uninstallWithHooks keeps the release, which holds the hooks, until those that follow the objects have run.
func (p *planner) uninstallWithHooks(objects []*kube.Object) bool {
	release := p.Release.Head.Release
	objects = slices.DeleteFunc(objects, func(live *kube.Object) bool {
		p.mustDelete(live)
		return kube.Terminating(live) && !kube.Active(live)
	})
	if len(objects) > 0 {
		p.add(report.Uninstall, release.Ref(), "the add-on is disabled", "", Uninstall{Objects: objects})
	}
	p.awaitDeletions()
	if p.next.Progress.Stage == record.Writing {
		p.advance(p.want.Installed, record.PostHooks)
	}
	if !p.runHooks(p.want.Installed, record.PostHooks, record.PostHooks) {
		return false
	}
	p.addQuiet(release.Ref(), Forget{release})
	return true
}
