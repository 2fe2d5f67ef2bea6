package prove

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

// progress is how far the rollout of a Deployment, a DaemonSet or a StatefulSet has come.
// kstatus would not do: it takes any StatefulSet with OnDelete for current, and never such a DaemonSet after a change.
type progress struct {
	// observed says that the counts are about the present spec.
	observed                           bool
	desired, total, updated, available int32
	// toUpdate is how many pods the controller replaces by itself.
	toUpdate int32
	// paused says that someone other than the chart holds the rollout.
	paused   bool
	selector *metav1.LabelSelector
	// currentLabel and currentValue mark the pods of the present template. A Deployment has a ReplicaSet instead.
	currentLabel, currentValue string
}

func (p progress) complete() bool {
	return p.observed && p.available >= p.desired && p.updated >= p.toUpdate && (p.total <= p.desired || p.toUpdate < p.desired)
}

func isWorkload(o *kube.Object) bool {
	return kube.Is(o, kube.Deployment) || kube.Is(o, kube.DaemonSet) || kube.Is(o, kube.StatefulSet)
}

// progressOf counts against the live replicas, which an autoscaler may have set.
func progressOf(want, live *kube.Object) progress {
	var p progress
	switch {
	case kube.Is(live, kube.Deployment):
		d := kube.As[appsv1.Deployment](live)
		s, desired := d.Status, ptr.Deref(d.Spec.Replicas, 1)
		p = progress{
			observed: s.ObservedGeneration >= d.Generation, selector: d.Spec.Selector, paused: d.Spec.Paused,
			desired: desired, total: s.Replicas, updated: s.UpdatedReplicas, available: s.AvailableReplicas, toUpdate: desired,
		}
		if chartPauses, _, _ := unstructured.NestedBool(want.Object, "spec", "paused"); chartPauses && p.paused {
			p.toUpdate, p.paused = 0, false
		}
	case kube.Is(live, kube.DaemonSet):
		d := kube.As[appsv1.DaemonSet](live)
		s := d.Status
		p = progress{
			observed: s.ObservedGeneration >= d.Generation, selector: d.Spec.Selector, desired: s.DesiredNumberScheduled,
			total: s.CurrentNumberScheduled, updated: s.UpdatedNumberScheduled, available: s.NumberAvailable,
			currentLabel: "pod-template-generation", currentValue: d.Annotations[appsv1.DeprecatedTemplateGeneration],
		}
		if d.Spec.UpdateStrategy.Type != appsv1.OnDeleteDaemonSetStrategyType {
			p.toUpdate = p.desired
		}
	default:
		set := kube.As[appsv1.StatefulSet](live)
		s, strategy := set.Status, set.Spec.UpdateStrategy
		p = progress{
			observed: s.ObservedGeneration >= set.Generation, selector: set.Spec.Selector, desired: ptr.Deref(set.Spec.Replicas, 1),
			total: s.Replicas, updated: s.UpdatedReplicas, available: s.AvailableReplicas,
			currentLabel: appsv1.StatefulSetRevisionLabel, currentValue: s.UpdateRevision,
		}
		if strategy.Type != appsv1.OnDeleteStatefulSetStrategyType {
			rolling := ptr.Deref(strategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{})
			p.toUpdate = max(0, p.desired-ptr.Deref(rolling.Partition, 0))
		}
	}
	return p
}

func (e *examination) workloads(ctx context.Context) error {
	workloads := slices.DeleteFunc(slices.Clone(e.set.Released), func(o *kube.Object) bool { return !isWorkload(o) })
	for _, want := range workloads {
		component := report.Component{Name: want.GetName(), Desired: replicasOf(want)}
		if slices.ContainsFunc(workloads, func(o *kube.Object) bool { return o != want && o.GetName() == want.GetName() }) {
			component.Name = kube.Ref(want).String()
		}
		if containers := kube.Maps(want.Object, "spec", "template", "spec", "containers"); len(containers) > 0 {
			component.Image, _ = containers[0]["image"].(string)
		}
		live, err := e.present(want, component.Name)
		if live != nil {
			p := progressOf(want, live)
			component.Ready, component.Desired = p.available, p.desired
			err = e.rollout(ctx, want, live, component.Name, p)
		}
		if err != nil {
			return err
		}
		e.health.Components = append(e.health.Components, component)
	}
	return nil
}

// replicasOf is what the render asks for. It is zero where the render leaves that open.
func replicasOf(want *kube.Object) int32 {
	switch replicas, _, _ := unstructured.NestedFieldNoCopy(want.Object, "spec", "replicas"); n := replicas.(type) {
	case int64:
		return int32(n)
	case float64:
		return int32(n)
	}
	return 0
}

func (e *examination) rollout(ctx context.Context, want, live *kube.Object, name string, p progress) error {
	scaledByOthers := e.ScaledByOthers != nil && e.ScaledByOthers(kube.Ref(want))
	if p.desired == 0 && replicasOf(want) > 0 && !scaledByOthers {
		fault := newFault(kube.Ref(want), name)
		fault.setCause(addon.Drifted, rejectionPatience, "it is scaled to zero", e.repair())
		e.add(fault)
		return nil
	}
	if p.complete() && (!e.Probation || p.desired == 0) {
		return nil
	}
	fault := incomplete(live, name, p, e.cluster.Now())
	if p.observed {
		if err := e.diagnoseWorkload(ctx, live, p, fault); err != nil && !apierrors.IsForbidden(err) {
			return err
		}
	}
	if !p.complete() || fault.Code == addon.CrashLoop {
		e.add(fault)
	}
	return nil
}

// incomplete says what a workload's own status shows of a rollout that is not done.
func incomplete(live *kube.Object, name string, p progress, now time.Time) *Fault {
	fault := newFault(kube.Ref(live), name)
	fault.Kind = rolloutKind(report.Component{Ready: p.available, Desired: p.desired})
	fault.Message = fmt.Sprintf("%d of %d %s pods available", p.available, p.desired, name)
	fault.Remedy = fmt.Sprintf("wait, or look closer: kubectl describe pods -n %s -l %s",
		live.GetNamespace(), shell.Quote(metav1.FormatLabelSelector(p.selector)))
	switch {
	case p.available < p.desired:
	case !p.observed:
		fault.Kind, fault.Message = Surging, "the controller has not seen the new spec of "+name+" yet"
	default:
		fault.Kind, fault.Message = Surging, "the new "+name+" pods have not replaced the old ones yet"
	}
	if fault.Kind != Down || !p.observed {
		fault.Since = now // Its age does not matter, so it needs no timer in the record.
	}
	if p.paused {
		fault.Message += ", and the rollout is paused"
		fault.Remedy = fmt.Sprintf("kubectl rollout resume deployment %s -n %s", live.GetName(), live.GetNamespace())
	}
	if p.observed && kube.Is(live, kube.Deployment) {
		fault.readConditions(kube.As[appsv1.Deployment](live))
	}
	return fault
}

// diagnoseWorkload looks for the cause of the fault in the pods of the current template.
func (e *examination) diagnoseWorkload(ctx context.Context, live *kube.Object, p progress, fault *Fault) error {
	if kube.Is(live, kube.Deployment) {
		return diagnose(ctx, e.cluster, e.set.Def, kube.As[appsv1.Deployment](live), fault)
	}
	var list corev1.PodList
	if err := listSelected(ctx, e.cluster, &list, live.GetNamespace(), p.selector); err != nil {
		return err
	}
	pods := slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return !metav1.IsControlledBy(&pod, live) })
	for i := range pods {
		pod := &pods[i]
		// Where no pod is replaced, the old ones are what runs.
		current := p.toUpdate == 0 || pod.Labels[p.currentLabel] == p.currentValue
		switch {
		case hasEnded(pod):
		case current && diagnosePod(ctx, e.cluster, e.set.Def, pod, fault):
			return nil
		case !current && kube.Is(live, kube.StatefulSet) && !isReady(pod):
			fault.Remedy = fmt.Sprintf("a StatefulSet may never replace a pod that is not ready; if this lasts: kubectl delete pod %s -n %s",
				pod.Name, pod.Namespace)
		}
	}
	if p.total >= p.desired {
		return nil
	}
	events, err := eventsOf(ctx, e.cluster, live)
	if message := rejection(events, pods); message != "" {
		fault.setRejected(message)
	}
	return err
}

// rejection says why pods cannot be created. Only Events tell that of a DaemonSet or a StatefulSet.
// One that is no newer than a pod is out of date.
func rejection(events []corev1.Event, pods []corev1.Pod) string {
	var newest time.Time
	var message string
	for _, pod := range pods {
		if pod.CreationTimestamp.After(newest) {
			newest = pod.CreationTimestamp.Time
		}
	}
	for _, event := range events {
		if event.Reason == "FailedCreate" && event.LastTimestamp.After(newest) {
			newest, message = event.LastTimestamp.Time, event.Message
		}
	}
	return message
}

func isReady(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}
