// Package act carries out the steps of a plan, after checking that the caller may and the cluster would take them.
// It decides nothing.
package act

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/internal/store/charts"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

var (
	// ErrNotYet says that a step waits for something that is still there.
	ErrNotYet = errors.New("it is still there")
	// ErrReplan says that a step is done, and that the later ones must be planned anew.
	ErrReplan = errors.New("the plan is out of date")
)

// settleTime covers a watch event, and the second in which kube-proxy gathers changes.
const settleTime = 2 * time.Second

// Actor carries out the steps of one plan.
type Actor struct {
	Cluster *kube.Cluster
	// Addon and Record are those that the plan was made from. Steps keep them up to date.
	Addon  *v1alpha1.Addon
	Record record.Stored
	// By is who the history names.
	By string
	// NewAPI says that the CRD of the Addon resource has just been created.
	NewAPI bool

	createdCRDs map[string]types.UID
}

// Do carries out one step.
func (a *Actor) Do(ctx context.Context, step plan.Step) error {
	if err := a.do(ctx, step); err != nil {
		return fmt.Errorf("%s %s: %w", step.Action, step.Object, err)
	}
	return nil
}

func (a *Actor) do(ctx context.Context, step plan.Step) error {
	c := a.Cluster
	switch op := step.Op.(type) {
	case plan.Create:
		return a.create(ctx, op.Object)
	case plan.Update:
		return kube.WithoutData(op.Object, c.Update(ctx, op.Object.DeepCopy(), drift.Owner(op.Object)))
	case plan.Replace:
		if err := kube.DeleteAndWait(ctx, c, op.Live); err != nil {
			return err
		}
		return a.create(ctx, op.Object)
	case plan.Delete:
		return a.delete(ctx, op.Live)
	case plan.ScaleToZero:
		return a.patchSpec(ctx, op.Live, `{"replicas":0}`)
	case plan.Restart:
		const restart = `{"template":{"metadata":{"annotations":{"kubectl.kubernetes.io/restartedAt":%q}}}}`
		return a.patchSpec(ctx, op.Live, fmt.Sprintf(restart, c.Now().Format(time.RFC3339Nano)))
	case plan.AwaitPods:
		running, err := observe.PodsRun(ctx, c, op.Namespace, op.Selector)
		if running {
			return ErrNotYet
		}
		return err
	case plan.AwaitGone:
		return a.requireGone(ctx, op.Deleted)
	case plan.Wake:
		_, err := kube.Wake(ctx, c, op.Workload)
		return err
	case plan.RemoveFinalizer:
		return kindByKind(op.Objects, itself, func(o *kube.Object) error { return kube.RemoveFinalizer(ctx, c, o, op.Finalizer) })
	case plan.LookAgain:
		return ErrReplan
	case plan.CloseCRDs:
		return cmp.Or(kube.CloseCRDs(ctx, c, op.Live), ErrReplan)
	case plan.Migrate:
		return migrate(ctx, c, op.CRD)
	case plan.WriteSpec:
		return a.writeSpec(ctx, step.Object.Name, op.Spec.API())
	case plan.SaveRecord:
		return a.saveRecord(ctx, op.Record)
	case plan.SaveBackup:
		return backup.Save(ctx, c, op.Backup)
	case plan.DeleteBackup:
		return backup.Delete(ctx, c, op.Stored)
	case plan.Restore:
		return backup.Restore(ctx, c, op.Item)
	case plan.Deploy:
		op.Note.By = a.By
		return deploy(ctx, c, op)
	case plan.Begin:
		op.Note.By = a.By
		return helm.Begin(ctx, c, op.Deployment)
	case plan.Finish:
		return helm.Finish(ctx, c, op.Deployment)
	case plan.Apply:
		return applyAll(ctx, c, op.Writes)
	case plan.AwaitHook, plan.AwaitRollout:
		return ErrNotYet
	case plan.Settle:
		return kube.Sleep(ctx, settleTime)
	case plan.AwaitServed:
		return awaitServed(ctx, c, op.CRDs)
	case plan.StoreChart:
		return charts.Save(ctx, c, op.Archive, op.Keys...)
	case plan.ReleaseClaims:
		return kube.ReleaseClaims(ctx, c, op.Owners...)
	case plan.Leave:
		return nil
	case plan.Uninstall:
		return uninstall(ctx, c, op)
	case plan.Forget:
		return helm.Forget(ctx, c, op.Release)
	case plan.HandBack:
		return helm.HandBack(ctx, c, op.Release, op.Listed)
	case plan.MarkFailed:
		return helm.MarkFailed(ctx, c, op.Head)
	case plan.RewriteRelease:
		return helm.Rewrite(ctx, c, op.Release, op.Unserved)
	}
	return fmt.Errorf("no way to carry out %T", step.Op)
}

func (a *Actor) requireGone(ctx context.Context, deleted []*kube.Object) error {
	for _, o := range deleted {
		live, err := kube.Get(ctx, a.Cluster, kube.Identify(o))
		if err != nil || live != nil && live.GetUID() == o.GetUID() {
			return cmp.Or(err, ErrNotYet)
		}
	}
	return nil
}

func (a *Actor) patchSpec(ctx context.Context, live *kube.Object, spec string) error {
	patch := fmt.Appendf(nil, `{"metadata":{"uid":%q},"spec":%s}`, live.GetUID(), spec)
	return client.IgnoreNotFound(a.Cluster.Patch(ctx, live.DeepCopy(), client.RawPatch(types.MergePatchType, patch)))
}

func (a *Actor) create(ctx context.Context, want *kube.Object) error {
	created := want.DeepCopy()
	if a.NewAPI && kube.Is(want, kube.AddonDefinition) {
		return kube.Apply(ctx, a.Cluster, created, kube.FieldManager) // As for an Addon, a create would be delayed.
	}
	if err := a.Cluster.Create(ctx, created, drift.Owner(want)); err != nil || !kube.Is(want, kube.CRD) {
		return kube.WithoutData(want, err)
	}
	if a.createdCRDs == nil {
		a.createdCRDs = map[string]types.UID{}
	}
	a.createdCRDs[created.GetName()] = created.GetUID()
	return nil
}

func (a *Actor) delete(ctx context.Context, live *kube.Object) error {
	if err := kube.Delete(ctx, a.Cluster, live); err != nil || !kube.Is(live, kube.CRD) {
		return err
	}
	return kube.OpenCRD(ctx, a.Cluster, kube.Identify(live))
}

func (a *Actor) saveRecord(ctx context.Context, next record.Record) error {
	if len(a.createdCRDs) > 0 {
		next = next.Copy()
		maps.Copy(next.CRDs, a.createdCRDs)
	}
	return a.Record.Save(ctx, a.Cluster, next)
}

func (a *Actor) writeSpec(ctx context.Context, name string, spec v1alpha1.AddonSpec) error {
	next := &v1alpha1.Addon{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}
	if a.Addon != nil {
		next = a.Addon.DeepCopy()
		next.Spec = spec
	}
	noteLastApplied(next)
	var err error
	switch {
	case a.Addon == nil && a.NewAPI:
		// For the sake of its peers, an API server delays a create of a new kind by two seconds. It does not delay an apply.
		applied := kube.Content(kube.From(next, kube.Addon))
		err = a.Cluster.Apply(ctx, client.ApplyConfigurationFromUnstructured(applied))
		next = kube.As[v1alpha1.Addon](applied)
	case a.Addon == nil:
		err = a.Cluster.Create(ctx, next)
	default:
		err = a.Cluster.Update(ctx, next)
	}
	if err == nil {
		a.Addon = next
	}
	return err
}

// noteLastApplied puts the spec into the annotation of kubectl apply, which removes only the keys that it finds there.
func noteLastApplied(a *v1alpha1.Addon) {
	applied := map[string]any{
		"apiVersion": v1alpha1.GroupVersion.String(), "kind": v1alpha1.Kind, "metadata": map[string]string{"name": a.Name},
	}
	_ = json.Unmarshal([]byte(a.Annotations[corev1.LastAppliedConfigAnnotation]), &applied) // Mostly there is none to start from.
	applied["spec"] = a.Spec
	text, err := json.Marshal(applied)
	utilruntime.Must(err) // All of it comes from JSON.
	metav1.SetMetaDataAnnotation(&a.ObjectMeta, corev1.LastAppliedConfigAnnotation, string(text))
}
