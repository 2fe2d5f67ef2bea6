package sizing

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/collect"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

// UndoOptions say which changes to take back.
type UndoOptions struct {
	Selection
	// Remove also deletes our VPAs.
	Remove bool
	// Timeout bounds each wait in which no pod moves.
	Timeout time.Duration
	DryRun  bool
}

// Undo gives VPAs their earlier modes and policies, and the running pods their earlier requests. It needs no working VPA.
func (z *Sizer) Undo(ctx context.Context, o UndoOptions) (*report.Sizing, error) {
	undos, err := z.planUndo(ctx, o)
	if err != nil {
		return nil, err
	}
	var work errgroup.Group
	work.SetLimit(parallelWrites)
	for _, u := range undos {
		work.Go(func() error {
			defer u.waitFor("")
			if err := u.run(ctx); err != nil {
				u.result.Outcome, u.result.Reason = report.Failed, sentence(err)
			}
			return nil
		})
	}
	_ = work.Wait() // Each failure is in its workload's outcome.
	result := &report.Sizing{DryRun: o.DryRun}
	for _, u := range undos {
		result.Workloads = append(result.Workloads, u.result)
	}
	z.noteManager(ctx, result)
	result.Succeeded = len(result.With(report.Failed, report.InGit)) == 0
	return result, ctx.Err()
}

// undo is the work on one VPA.
type undo struct {
	*job
	options UndoOptions
	found   vpa
	result  report.SizedWorkload
	// unseen says why its workload may exist although none was found, or is empty.
	unseen string
}

func (z *Sizer) planUndo(ctx context.Context, o UndoOptions) (undos []*undo, err error) {
	s, err := collect.Owners(ctx, z.Cluster.Clientset().CoreV1(), z.Cluster.Now(), o.Namespace)
	if err != nil {
		return nil, err
	}
	if err := requireVPAs(s); err != nil {
		return nil, err
	}
	api, err := vpasOf(z.Cluster)
	if err != nil {
		return nil, err
	}
	all, err := api.all(ctx, o.Namespace)
	if err != nil {
		return nil, err
	}
	if err := o.check(all); err != nil {
		return nil, err
	}
	// A workload that is not listed passes for one that is gone, whose pods need nothing.
	if unread := unreadWorkloads(s); len(unread) > 0 {
		return nil, &report.FindingError{Finding: unread[0]}
	}
	workloads := workloadsByVPA(s)
	for _, key := range slices.SortedFunc(maps.Keys(all), snapshot.Key.Compare) {
		if w := workloads[key]; o.selects(all[key], w) {
			u := &undo{job: z.newJob(api, key, w, nil, o.Timeout), options: o, found: all[key]}
			u.result = report.SizedWorkload{Object: key.Ref(), VPA: key.Name, Outcome: report.Unchanged, Reason: "Nothing was applied."}
			if w != nil {
				u.result.Object = w.Ref()
			} else {
				u.unseen = whyUnseen(s)
			}
			undos = append(undos, u)
		}
	}
	return undos, nil
}

// whyUnseen is empty if a snapshot has the kinds through which a custom resource is found as a workload.
func whyUnseen(s *snapshot.Snapshot) string {
	for _, kind := range []snapshot.Kind{snapshot.KindPod, snapshot.KindReplicaSet, snapshot.KindReplicationController, snapshot.KindJob} {
		if !s.Knows(kind, s.Namespace) {
			return s.Why(kind)
		}
	}
	return ""
}

func workloadsByVPA(s *snapshot.Snapshot) map[snapshot.Key]*doctor.Workload {
	workloads := map[snapshot.Key]*doctor.Workload{}
	for _, w := range doctor.Workloads(s, s.Namespace) {
		for _, v := range w.VPAs {
			if workloads[v.Key] == nil || v == w.VPA() {
				workloads[v.Key] = w
			}
		}
	}
	return workloads
}

func (o UndoOptions) selects(v vpa, w *doctor.Workload) bool {
	_, recorded := v.GetAnnotations()[recordAnnotation]
	switch {
	case o.Selector != nil && (w == nil || !o.Has(w.Namespace, w.Labels)):
		return false
	case len(o.Names) > 0:
		return slices.Contains(o.Names, v.GetName())
	}
	return recorded || o.Remove && isOurs(v.GetLabels())
}

func (u *undo) run(ctx context.Context) (err error) {
	if u.record, err = u.found.record(); err != nil {
		return err
	}
	keeper := u.found.keeper()
	if u.record != nil && keeper != "" && u.found.mode() != u.record.Mode {
		wanted := u.found.clone()
		u.record.restoreSpec(wanted)
		u.result.Outcome, u.result.Patch = report.InGit, patchOf(wanted)
		u.result.Reason = keeper + " now owns its VPA, and would switch it on again."
		u.result.Remedy = "Merge this into the VPA's source, and then run the command again."
		return nil
	}
	if u.record != nil {
		if err := u.takeBack(ctx); err != nil {
			return err
		}
	}
	switch {
	case !u.options.Remove || !isOurs(u.found.GetLabels()):
		return nil
	case keeper != "":
		u.result.Reason = keeper + " owns its VPA, so that is not deleted."
		return nil
	}
	return u.remove(ctx)
}

func (u *undo) takeBack(ctx context.Context) (err error) {
	earlier := u.record
	u.result.Outcome, u.result.Mode, u.result.Reason = report.Restored, earlier.Mode, ""
	changedPods := slices.Contains([]stage{soaking, applied, restoring}, earlier.Stage)
	switch {
	case changedPods && u.unseen != "":
		u.result.Mode = ""
		return errors.New("its pods cannot be found, since " + u.unseen)
	case u.options.DryRun && changedPods:
		u.result.Pods, err = u.preview(ctx)
		return err
	case u.options.DryRun:
		return nil
	case earlier.Stage == steppedBack:
		// Its spec was restored then, and any edit since is the user's.
		u.result.Mode = u.found.mode()
		return u.advance(ctx, nil, func(vpa) error { return nil })
	case changedPods:
		if err = u.switchOff(ctx, ""); err == nil {
			u.result.Pods, err = u.restorePods(ctx)
		}
		if err != nil {
			u.result.Mode, u.result.Remedy = "", "Cure that, and run the command again."
			return err
		}
	}
	whole, err := u.finish(ctx, nil)
	if !whole {
		u.result.Reason = "Its resourcePolicy was edited after the apply, and is kept."
	}
	return err
}

func (u *undo) remove(ctx context.Context) error {
	switch {
	case u.result.Outcome != report.Unchanged:
	case u.found.mode() != modeOff:
		u.result.Reason = "It was switched on by hand, so running pods keep the requests that it gave them."
	default:
		u.result.Reason = ""
	}
	u.result.Outcome, u.result.Mode = report.Removed, ""
	if u.options.DryRun {
		return nil
	}
	options := metav1.NewPreconditionDeleteOptions(string(u.found.GetUID()))
	if err := u.vpas.Namespace(u.key.Namespace).Delete(ctx, u.key.Name, *options); err != nil {
		return client.IgnoreNotFound(err)
	}
	left, err := u.vpas.read(ctx, u.key)
	switch {
	case apierrors.IsNotFound(err):
		return nil
	case err != nil || left.GetUID() != u.found.GetUID():
		return err
	}
	return errors.New("a finalizer holds the VPA: " + strings.Join(left.GetFinalizers(), ", "))
}

// noteManager warns where a manager will make the removed VPAs again. A caller who may not read namespaces is not warned.
func (z *Sizer) noteManager(ctx context.Context, result *report.Sizing) {
	labelled := &metav1.PartialObjectMetadataList{}
	labelled.SetGroupVersionKind(kube.Namespace.GroupVersion().WithKind("NamespaceList"))
	if len(result.With(report.Removed)) == 0 || z.Cluster.List(ctx, labelled, client.MatchingLabels{Label: Observed}) != nil {
		return
	}
	for _, namespace := range labelled.Items {
		at := slices.IndexFunc(result.Workloads, func(w report.SizedWorkload) bool {
			return w.Outcome == report.Removed && w.Object.Namespace == namespace.Name
		})
		if at >= 0 {
			w := &result.Workloads[at]
			w.Reason = "The manager makes new VPAs in this namespace while it has the label " + Label + "."
			w.Remedy = fmt.Sprintf("Remove the label, and run the command again:\nkubectl label namespace %s %s-", namespace.Name, Label)
		}
	}
}
