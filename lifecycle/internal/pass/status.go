package pass

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/lease"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/record"
	"addonctl.dev/addonctl/lifecycle/internal/summary"
	"addonctl.dev/addonctl/lifecycle/report"
)

// errOutdated makes a pass look again.
var errOutdated = errors.New("another writer has changed the add-on meanwhile")

// stillAsSeen fails if another writer has had a turn since the last look.
func (k *worker) stillAsSeen(ctx context.Context) error {
	current, err := record.Load(ctx, k.env.Cluster, k.def.Name)
	if err == nil && !current.Equal(k.world.Stored.Record) {
		return errOutdated
	}
	return err
}

// writeStatus is the one writer of the Addon's status. It writes only a change, and only onto the Addon that it saw.
func (k *worker) writeStatus(ctx context.Context, s summary.Summary) error {
	w := k.world
	// A command that is refused says nothing about the add-on as it stands.
	if w.Addon == nil || !k.unattended && len(k.plan.Blockers) > 0 && (k.request.Change != nil || w.Record.FromNewerBuild()) {
		return nil
	}
	next := w.Addon.DeepCopy()
	if next.Status = s.Status(w); object.Digest(next.Status) == object.Digest(w.Addon.Status) {
		return nil
	}
	if err := k.env.Cluster.Status().Update(ctx, next); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("write the status of the Addon %s: %w", k.def.Name, err)
	}
	w.Addon = next
	return nil
}

var eventReasons = map[report.Action]string{
	report.Install: "Installed", report.Upgrade: "Upgraded", report.RollBack: "RolledBack", report.Uninstall: "Uninstalled",
	report.Adopt: "Adopted", report.Replace: "Replaced", report.Repair: "Repaired", report.Delete: "Deleted",
	report.Recover: "Recovered", report.Retire: "Retired", report.Migrate: "Migrated",
	report.Withdraw: "EvictionsWithdrawn", report.Grant: "EvictionsGranted",
}

// announce records Events. One that is lost is no reason to fail.
func (k *worker) announce(ctx context.Context, steps []report.Step) {
	if k.world == nil || k.world.Addon == nil {
		return
	}
	for _, step := range steps {
		reason, told := eventReasons[step.Action]
		if !told {
			continue
		}
		now := metav1.NewTime(k.env.Cluster.Now())
		event := &corev1.Event{
			// Events about an object outside any namespace go to the default one.
			ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: fmt.Sprintf("%s.%x", k.def.Name, time.Now().UnixNano())},
			InvolvedObject: corev1.ObjectReference{
				APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.Kind, Name: k.def.Name, UID: k.world.Addon.UID,
			},
			Type: corev1.EventTypeNormal, Reason: reason, Message: step.Object.String() + ": " + step.Reason,
			Source: corev1.EventSource{Component: cluster.FieldManager}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
		}
		if step.Action == report.RollBack || step.Action == report.Withdraw {
			event.Type = corev1.EventTypeWarning
		}
		if k.env.Cluster.Create(ctx, event) != nil {
			return
		}
	}
}

// reportFailure keeps a pass that fails from leaving Ready standing. It needs nothing but the Addon.
func (k *worker) reportFailure(ctx context.Context, cause error) report.Addon {
	if ctx.Err() != nil || errors.As(cause, new(*report.InputError)) || errors.As(cause, new(*lease.BusyError)) {
		return report.Addon{}
	}
	found, _ := observe.Addon(ctx, k.env.Cluster, k.def.Name) // The pass has failed already, and its own error is the one to return.
	if found == nil {
		return report.Addon{}
	}
	finding := addon.Finding{
		Code: addon.ReconcileFailed, Severity: addon.Error, Object: goal.Ref(k.def), Message: cause.Error(),
		Remedy: "cure what the message names, then: addonctl reconcile " + shell.Quote(k.def.Name),
	}
	var explained *report.FindingError
	switch {
	case errors.As(cause, &explained):
		finding = explained.Finding
	case apierrors.IsForbidden(cause) && !k.unattended:
		return report.Addon{} // One user's lack of rights says nothing of the add-on.
	case apierrors.IsForbidden(cause):
		finding = k.lackOfRights(cause.Error())
	case apierrors.IsInvalid(cause), apierrors.IsBadRequest(cause):
		finding.Code = addon.ChangeRejected
	}
	s := summary.Failure(found, finding)
	if status := s.StatusOf(found); object.Digest(status) != object.Digest(found.Status) {
		found.Status = status
		_ = k.env.Cluster.Status().Update(ctx, found)
	}
	return s.Addon
}
