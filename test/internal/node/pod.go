package node

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

const (
	tick = 100 * time.Millisecond
	// preStopSleep is shorter than any chart's, since endpoints change faster here than in a real cluster.
	preStopSleep = time.Second
	stopGrace    = 3 * time.Second
)

type pod struct {
	node       *Node
	spec       *corev1.Pod
	ip, dir    string
	containers []*container
	// latest is the pod as the API server last showed it. A resize and a readiness gate change it.
	latest atomic.Pointer[corev1.Pod]

	ended chan struct{}
	end   func()
}

func newPod(n *Node, spec *corev1.Pod, ip string) *pod {
	p := &pod{node: n, spec: spec, ip: ip, dir: filepath.Join(n.dir, spec.Namespace+"_"+spec.Name), ended: make(chan struct{})}
	p.latest.Store(spec)
	p.end = sync.OnceFunc(func() { close(p.ended) })
	for i := range spec.Spec.Containers {
		p.containers = append(p.containers, &container{pod: p, spec: &spec.Spec.Containers[i], ports: map[int]int{}})
	}
	return p
}

func (p *pod) run(ctx context.Context) {
	_ = os.MkdirAll(p.dir, 0o700) // Without it no container starts, and each says why.
	began, reported := metav1.Now(), ""
	for {
		status := p.advance(ctx, began)
		if patch, err := json.Marshal(map[string]corev1.PodStatus{"status": status}); err == nil && string(patch) != reported {
			// A whole list replaces the old one only in a JSON merge patch, and a state's old member would survive any other.
			pods := p.node.clientset.CoreV1().Pods(p.spec.Namespace)
			_, err := pods.Patch(ctx, p.spec.Name, types.MergePatchType, patch, metav1.PatchOptions{}, "status")
			if err == nil {
				reported = string(patch)
			}
		}
		select {
		case <-time.After(tick):
		case <-ctx.Done():
			p.stop(0)
			return
		case <-p.ended:
			p.terminate(ctx)
			return
		}
	}
}

func (p *pod) advance(ctx context.Context, began metav1.Time) corev1.PodStatus {
	status := corev1.PodStatus{Phase: corev1.PodRunning, PodIP: p.ip, PodIPs: []corev1.PodIP{{IP: p.ip}}, StartTime: &began}
	latest := p.latest.Load()
	gates, ready := readinessGates(latest)
	for i, c := range p.containers {
		c.advance(ctx)
		// Nothing enforces a size here, so each resize is granted at once.
		c.status.Resources = &latest.Spec.Containers[i].Resources
		status.ContainerStatuses = append(status.ContainerStatuses, c.status)
		if !c.status.Ready {
			ready = corev1.ConditionFalse
		}
		if c.process.Load() == nil {
			status.Phase = corev1.PodPending
		}
	}
	status.Conditions = []corev1.PodCondition{
		{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: began},
		{Type: corev1.PodReady, Status: ready, LastTransitionTime: began},
	}
	status.Conditions = append(status.Conditions, gates...)
	return status
}

// readinessGates returns the conditions that others set on a pod, and whether they let it be ready.
func readinessGates(pod *corev1.Pod) (set []corev1.PodCondition, ready corev1.ConditionStatus) {
	ready = corev1.ConditionTrue
	for _, gate := range pod.Spec.ReadinessGates {
		i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == gate.ConditionType })
		if i >= 0 {
			set = append(set, pod.Status.Conditions[i])
		}
		if i < 0 || pod.Status.Conditions[i].Status != corev1.ConditionTrue {
			ready = corev1.ConditionFalse
		}
	}
	return set, ready
}

func (p *pod) stop(grace time.Duration) {
	for _, c := range p.containers {
		c.process.Load().Stop(grace)
	}
}

func (p *pod) terminate(ctx context.Context) {
	if hooks := p.containers[0].spec.Lifecycle; hooks != nil && hooks.PreStop != nil {
		sleep(ctx, preStopSleep)
	}
	p.stop(stopGrace)
	options := metav1.DeleteOptions{GracePeriodSeconds: new(int64), Preconditions: &metav1.Preconditions{UID: &p.spec.UID}}
	for ctx.Err() == nil {
		err := p.node.clientset.CoreV1().Pods(p.spec.Namespace).Delete(ctx, p.spec.Name, options)
		if err == nil || apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
			return
		}
		sleep(ctx, tick)
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
