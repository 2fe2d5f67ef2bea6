package sizing

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"

	"addonctl.dev/addonctl/doctor/collect"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	restoreInterval = 500 * time.Millisecond
	// settleTime lets a loop of the updater end that began before the switch to Off.
	settleTime = 2 * time.Second
)

// switchOff keeps VPA from the pods while they are restored.
func (j *job) switchOff(ctx context.Context, harm string) error {
	off := func(v vpa) error {
		v.setMode(modeOff)
		return nil
	}
	if j.record.Stage == restoring {
		// Someone may have switched it on since an earlier run stopped.
		return j.vpas.edit(ctx, j.key, func(v vpa) error { return cmp.Or(v.expect(j.record), off(v)) })
	}
	next := j.record.at(restoring, j.Cluster.Now())
	next.Harm = harm
	if err := persist(ctx, j.timeout, func() error { return j.advance(ctx, next, off) }); err != nil {
		return err
	}
	j.did(report.Update, j.key, "the mode is Off")
	return nil
}

// persist outlasts an outage of the API server, up to the timeout. Giving up at once would leave a harmful VPA on.
func persist(ctx context.Context, timeout time.Duration, write func() error) error {
	for deadline := time.Now().Add(timeout); ; {
		err := write()
		if err == nil || isFinal(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || time.Now().After(deadline) {
			return err
		}
		if err := kube.Sleep(ctx, restoreInterval); err != nil {
			return err
		}
	}
}

// catchUp reads the workload again, since a rollout or an HPA may have changed its template or its replicas during a soak.
// If that fails, stepping back with what is known is better than not stepping back.
func (j *job) catchUp(ctx context.Context) {
	s, err := collect.Owners(ctx, j.Cluster.Clientset().CoreV1(), j.Cluster.Now(), j.key.Namespace)
	if err != nil {
		return
	}
	if w := workloadsByVPA(s)[j.key]; w != nil && w.Key == j.workload.Key && w.Selector != nil {
		j.workload, j.pods = w, newPodLister(j.Cluster, w)
	}
}

// restorePods gives the pods their earlier sizes. It returns what it did to each.
func (j *job) restorePods(ctx context.Context) ([]report.PodChange, error) {
	if j.workload == nil {
		return nil, nil
	}
	r, _, err := j.newRestorer(ctx, j.record)
	if err != nil {
		return nil, err
	}
	err = r.run(ctx)
	return slices.SortedFunc(maps.Values(r.done), func(a, b report.PodChange) int { return cmp.Compare(a.Name, b.Name) }), err
}

// finish gives the VPA its earlier spec, and the last record or none. It reports false if it kept a policy that was edited.
func (j *job) finish(ctx context.Context, last *record) (whole bool, err error) {
	earlier, whole := j.record, true
	err = j.advance(ctx, last, func(v vpa) error {
		whole = earlier.restoreSpec(v)
		return nil
	})
	return whole, err
}

// restorer carries a restoration out.
type restorer struct {
	*job
	plan *restoration
	done map[types.UID]report.PodChange
	// movedAt is when a pod last took a step.
	movedAt time.Time
	evicted bool
}

func (j *job) newRestorer(ctx context.Context, r *record) (*restorer, []*corev1.Pod, error) {
	pods, err := j.pods.list(ctx)
	if err != nil {
		return nil, nil, err
	}
	allowed, err := j.mayPods(ctx, "patch", "resize")
	if err != nil {
		return nil, nil, err
	}
	var cannotResize string
	if !allowed {
		cannotResize = "you may not patch pods/resize"
	}
	plan := newRestoration(r, j.workload, pods, cannotResize)
	return &restorer{job: j, plan: plan, done: map[types.UID]report.PodChange{}, movedAt: time.Now()}, pods, nil
}

func (r *restorer) run(ctx context.Context) error {
	for busyAt := time.Now(); ; {
		awaited, err := r.step(ctx)
		switch {
		case err != nil && (isFinal(err) || time.Since(r.movedAt) > r.timeout):
			return err
		case err != nil:
			busyAt = time.Now()
		case awaited != "" && time.Since(r.movedAt) > r.timeout:
			return fmt.Errorf("waited %s %s", r.timeout, awaited)
		case awaited != "":
			busyAt = time.Now()
			r.waitFor(awaited)
		case time.Since(busyAt) > settleTime:
			return nil
		}
		if err := kube.Sleep(ctx, restoreInterval); err != nil {
			return err
		}
	}
}

// step makes the moves that are safe now. It returns what it waits for, which is empty once all pods are restored.
func (r *restorer) step(ctx context.Context) (awaited string, err error) {
	pods, err := r.pods.list(ctx)
	if err != nil {
		return "", err
	}
	// A ready pod goes only while the others are well, so a workload without a budget also loses one pod at a time.
	spare := countReady(pods) >= r.plan.fewestReady
	if r.evicted && !spare {
		awaited = "for the new pods to be ready"
	}
	for _, m := range r.plan.moves(pods, r.Cluster.Now()) {
		var next string
		switch {
		case m.Action == report.Stay:
			r.done[m.pod.UID] = m.PodChange
		case m.Action == report.InPlace:
			next = "for the pods to be resized"
			err = r.resize(ctx, m, metav1.PatchOptions{})
		case isReady(m.pod) && !spare:
			next = "for the other pods to be ready"
		default:
			spare = false
			next, err = r.evict(ctx, m)
		}
		if err != nil {
			return "", err
		}
		awaited = cmp.Or(awaited, next)
	}
	return awaited, nil
}

// resize notes a refusal in the plan, which then evicts the pod instead.
func (r *restorer) resize(ctx context.Context, m move, o metav1.PatchOptions) error {
	if m.goal == nil {
		return nil
	}
	patch, err := resizePatch(m.pod, m.goal)
	if err != nil {
		return err
	}
	o.FieldManager = kube.FieldManager
	_, err = r.Cluster.Clientset().CoreV1().Pods(m.pod.Namespace).Patch(ctx, m.pod.Name, types.StrategicMergePatchType, patch, o, "resize")
	switch {
	case apierrors.IsNotFound(err):
		// If it was the pod that is gone, this is never read.
		r.plan.refused[m.pod.UID] = "the cluster does not resize pods in place"
	case apierrors.IsInvalid(err):
		r.plan.refused[m.pod.UID] = "the API server refuses the resize: " + firstCause(err)
	case err != nil:
		return fmt.Errorf("resize Pod %s: %w", m.pod.Name, err)
	case len(o.DryRun) == 0:
		r.moved(m, "resized in place")
	}
	return nil
}

func resizePatch(pod *corev1.Pod, goal sizes) ([]byte, error) {
	list := func(cpu, memory int64) corev1.ResourceList {
		amounts := corev1.ResourceList{
			corev1.ResourceCPU:    *resource.NewMilliQuantity(cpu, resource.DecimalSI),
			corev1.ResourceMemory: *resource.NewQuantity(memory, resource.BinarySI),
		}
		maps.DeleteFunc(amounts, func(_ corev1.ResourceName, amount resource.Quantity) bool { return amount.IsZero() })
		return amounts
	}
	spec := applycorev1.PodSpec()
	for i := range pod.Spec.Containers {
		name := pod.Spec.Containers[i].Name
		s := goal[name]
		wanted := applycorev1.ResourceRequirements().WithRequests(list(s.CPU, s.Memory)).WithLimits(list(s.CPULimit, s.MemoryLimit))
		spec.WithContainers(applycorev1.Container().WithName(name).WithResources(wanted))
	}
	return json.Marshal((&applycorev1.PodApplyConfiguration{}).WithSpec(spec))
}

// firstCause is the API server's reason without the name of the object.
func firstCause(err error) string {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		if details := status.Status().Details; details != nil && len(details.Causes) > 0 {
			return details.Causes[0].Message
		}
	}
	return err.Error()
}

// evict returns what to wait for next.
func (r *restorer) evict(ctx context.Context, m move) (awaited string, err error) {
	err = r.Cluster.Clientset().CoreV1().Pods(m.pod.Namespace).EvictV1(ctx, &policyv1.Eviction{
		ObjectMeta:    metav1.ObjectMeta{Namespace: m.pod.Namespace, Name: m.pod.Name},
		DeleteOptions: metav1.NewPreconditionDeleteOptions(string(m.pod.UID)),
	})
	switch {
	case apierrors.IsTooManyRequests(err):
		return fmt.Sprintf("for a disruption budget to let Pod %s go (%s)", m.pod.Name, firstCause(err)), nil
	case err == nil:
		r.evicted = true
		r.moved(m, "evicted, since "+m.Why)
	case !apierrors.IsNotFound(err) && !apierrors.IsConflict(err):
		return "", fmt.Errorf("evict Pod %s: %w", m.pod.Name, err)
	}
	return "for the new pods to be ready", nil
}

func (r *restorer) moved(m move, how string) {
	// Only a first step counts as progress, so that the timeout ends a fight with whatever resizes the pod again.
	if r.done[m.pod.UID].Action != m.Action && !m.pod.CreationTimestamp.After(r.record.Since) {
		r.movedAt = time.Now()
	}
	r.done[m.pod.UID] = m.PodChange
	r.did(report.Restore, snapshot.Key{Kind: snapshot.KindPod, Namespace: m.pod.Namespace, Name: m.pod.Name}, "%s", how)
}

// preview says what restorePods would do to each pod. It asks the API server about each resize, in a dry run.
func (j *job) preview(ctx context.Context) (changes []report.PodChange, err error) {
	if j.workload == nil {
		return nil, nil
	}
	now, from := j.Cluster.Now(), j.record
	if from.Stage != restoring {
		from = from.at(restoring, now)
	}
	r, pods, err := j.newRestorer(ctx, from)
	if err != nil {
		return nil, err
	}
	for _, m := range r.plan.moves(pods, now) {
		if m.Action != report.InPlace {
			continue
		}
		if err := r.resize(ctx, m, metav1.PatchOptions{DryRun: []string{metav1.DryRunAll}}); err != nil {
			return nil, err
		}
	}
	for _, m := range r.plan.moves(pods, now) {
		changes = append(changes, m.PodChange)
	}
	return changes, nil
}
