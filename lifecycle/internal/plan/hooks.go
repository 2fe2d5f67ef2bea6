package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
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

// deleteHooks deletes the objects of the hooks that have this policy. A Job that stays gets its time to live back.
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
