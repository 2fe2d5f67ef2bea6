// Package act carries out the steps of a plan. It decides nothing.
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
	"addonctl.dev/addonctl/lifecycle/internal/backup"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/drift"
	"addonctl.dev/addonctl/lifecycle/internal/helm"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/record"
)

var (
	// ErrNotYet says that a step waits for something that is still there.
	ErrNotYet = errors.New("it is still there")
	// ErrLookAgain says that a step is done, and that the later ones must be planned anew.
	ErrLookAgain = errors.New("the plan is out of date")
)

// Actor carries out the steps of one plan.
type Actor struct {
	Cluster *cluster.Cluster
	// Addon and Record are those that the plan was made from. Steps keep them up to date.
	Addon  *v1alpha1.Addon
	Record *record.Stored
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
		return c.Update(ctx, op.Object.DeepCopy(), drift.Owner(op.Object))
	case plan.Replace:
		return a.replace(ctx, op)
	case plan.Delete:
		return a.delete(ctx, op.Live)
	case plan.ScaleToZero:
		return a.patchSpec(ctx, op.Live, `{"replicas":0}`)
	case plan.Restart:
		return a.patchSpec(ctx, op.Live, fmt.Sprintf(`{"template":{"metadata":{"annotations":{"kubectl.kubernetes.io/restartedAt":%q}}}}`, time.Now().Format(time.RFC3339Nano)))
	case plan.AwaitPods:
		running, err := observe.PodsRun(ctx, c, op.Namespace, op.Selector)
		if running {
			return ErrNotYet
		}
		return err
	case plan.AwaitGone:
		remains, err := object.Remains(ctx, c, op.Deleted)
		if remains {
			return ErrNotYet
		}
		return err
	case plan.CloseCRDs:
		return cmp.Or(object.Close(ctx, c, op.Live), ErrLookAgain)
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
		return deploy(ctx, c, op)
	case plan.Uninstall:
		return uninstall(ctx, c, op)
	case plan.Forget:
		return helm.Forget(ctx, c, op.Release)
	case plan.HandBack:
		return helm.HandBack(ctx, c, op.Release, op.Listed)
	case plan.MarkFailed:
		return helm.MarkFailed(ctx, c, op.Head)
	case plan.RewriteRelease:
		return rewrite(c, op)
	}
	return fmt.Errorf("no way to carry out %T", step.Op)
}

func (a *Actor) patchSpec(ctx context.Context, live *object.Object, spec string) error {
	patch := fmt.Appendf(nil, `{"metadata":{"uid":%q},"spec":%s}`, live.GetUID(), spec)
	return client.IgnoreNotFound(a.Cluster.Patch(ctx, live.DeepCopy(), client.RawPatch(types.MergePatchType, patch)))
}

func (a *Actor) create(ctx context.Context, want *object.Object) error {
	created := want.DeepCopy()
	if err := a.Cluster.Create(ctx, created, drift.Owner(want)); err != nil || !object.Is(want, cluster.CRD) {
		return err
	}
	if a.createdCRDs == nil {
		a.createdCRDs = map[string]types.UID{}
	}
	a.createdCRDs[created.GetName()] = created.GetUID()
	return nil
}

func (a *Actor) replace(ctx context.Context, op plan.Replace) error {
	if err := object.Delete(ctx, a.Cluster, op.Live); err != nil {
		return err
	}
	if err := object.AwaitGone(ctx, a.Cluster, op.Live); err != nil {
		return err
	}
	return a.create(ctx, op.Object)
}

func (a *Actor) delete(ctx context.Context, live *object.Object) error {
	if err := object.Delete(ctx, a.Cluster, live); err != nil || !object.Is(live, cluster.CRD) {
		return err
	}
	return object.Open(ctx, a.Cluster, object.Identify(live))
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
		applied := object.Content(object.From(next, cluster.Addon))
		err = a.Cluster.Apply(ctx, client.ApplyConfigurationFromUnstructured(applied))
		next = object.As[v1alpha1.Addon](applied)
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

// noteLastApplied tells kubectl apply of the spec. It removes only the keys that it finds there, and merges with all others.
func noteLastApplied(a *v1alpha1.Addon) {
	applied := map[string]any{"apiVersion": v1alpha1.GroupVersion.String(), "kind": v1alpha1.Kind, "metadata": map[string]string{"name": a.Name}}
	_ = json.Unmarshal([]byte(a.Annotations[corev1.LastAppliedConfigAnnotation]), &applied) // Mostly there is none to start from.
	applied["spec"] = a.Spec
	text, err := json.Marshal(applied)
	utilruntime.Must(err) // All of it comes from JSON.
	metav1.SetMetaDataAnnotation(&a.ObjectMeta, corev1.LastAppliedConfigAnnotation, string(text))
}

func (a *Actor) saveRecord(ctx context.Context, next record.Record) error {
	if len(a.createdCRDs) > 0 {
		next = next.Copy()
		maps.Copy(next.CRDs, a.createdCRDs)
	}
	return a.Record.Save(ctx, a.Cluster, next)
}
