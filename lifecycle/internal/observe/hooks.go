package observe

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// readHooks reads the hooks' objects while an operation is due or under way.
func (r *reading) readHooks(ctx context.Context) error {
	set := cmp.Or(r.want.Set, r.want.Installed)
	r.Hooks, r.HookLogs = desire.Objects{}, map[addon.ObjectRef]string{}
	if set == nil || r.Release.Current {
		return nil
	}
	progress := *cmp.Or(r.Record.Progress, &record.Progress{})
	var reads []read
	if slices.ContainsFunc(set.Hooks, func(hook chart.Hook) bool { return desire.Runs(hook.Object) }) {
		reads = append(reads, r.readDeadWebhooks)
	}
	for _, hook := range set.Hooks {
		reads = append(reads, func(ctx context.Context) error {
			live, err := kube.Get(ctx, r.Cluster, kube.Identify(desire.HookObject(hook, progress)))
			if live == nil {
				return err
			}
			log := ""
			if desire.OfThisRun(live, progress) && desire.StateOfHook(live) == desire.HookFailed && progress.Failure == nil {
				log = prove.LogTail(ctx, r.Cluster, live)
			}
			r.mutex.Lock()
			defer r.mutex.Unlock()
			r.Hooks[kube.Ref(live)], r.HookLogs[kube.Ref(live)] = live, log
			return nil
		})
	}
	return r.all(ctx, reads...)
}

func (r *reading) readDeadWebhooks(ctx context.Context) error {
	for _, id := range r.Record.Objects {
		live := r.Ours(id.ObjectRef)
		if live == nil || !kube.Routes(live) {
			continue
		}
		relaxed := live.DeepCopy()
		for _, webhook := range kube.Maps(relaxed.Object, "webhooks") {
			service := kube.ServiceAt(webhook, "clientConfig")
			if webhook["failurePolicy"] != "Fail" || len(service) == 0 || !judgesPods(webhook) {
				continue
			}
			served, err := kube.HasEndpoint(ctx, r.Cluster, service[0])
			if err != nil {
				return err
			}
			if !served {
				webhook["failurePolicy"] = "Ignore"
			}
		}
		if !reflect.DeepEqual(relaxed, live) {
			r.Relaxed = append(r.Relaxed, relaxed)
		}
	}
	return nil
}

func judgesPods(webhook map[string]any) bool {
	return slices.ContainsFunc(kube.Maps(webhook, "rules"), func(rule map[string]any) bool {
		has := func(field string, wanted ...string) bool {
			listed, _, _ := unstructured.NestedStringSlice(rule, field)
			return slices.ContainsFunc(listed, func(item string) bool { return item == "*" || slices.Contains(wanted, item) })
		}
		return has("apiGroups", "") && has("resources", "pods", "*/*") && has("operations", "CREATE")
	})
}
