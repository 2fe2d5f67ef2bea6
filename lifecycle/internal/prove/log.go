package prove

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

const (
	tailLines = 20
	tailBytes = 4000
	// logTimeout bounds the wait for a node that does not answer.
	logTimeout = 10 * time.Second
)

// LogTail says why a Job or a Pod has failed: the end of the log of its newest failed pod, else that pod's termination message,
// else the Job's condition, else what the newest pod waits for. It is empty if nothing is known. It hides no secret.
func LogTail(ctx context.Context, c *kube.Cluster, hook *kube.Object) string {
	if !kube.Is(hook, kube.Job) && !kube.Is(hook, kube.Pod) {
		return ""
	}
	if live, _ := kube.Get(ctx, c, kube.Identify(hook)); live != nil {
		hook = live
	}
	pods := podsOfHook(ctx, c, hook)
	for _, pod := range pods {
		if status, failed := failedContainer(&pod); failed {
			ended := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
			exit := fmt.Sprintf("the %s container ended with status %d (%s)", status.Name, ended.ExitCode, ended.Reason)
			return cmp.Or(tail(readLog(ctx, c, &pod, status)), tail(ended.Message), jobFailure(hook), exit)
		}
	}
	if len(pods) == 0 {
		return jobFailure(hook)
	}
	return cmp.Or(jobFailure(hook), tail(waitsFor(&pods[0])))
}

// podsOfHook puts the newest first. Without them, the Job's condition is still worth reporting.
func podsOfHook(ctx context.Context, c *kube.Cluster, hook *kube.Object) []corev1.Pod {
	if kube.Is(hook, kube.Pod) {
		return []corev1.Pod{*kube.As[corev1.Pod](hook)}
	}
	var list corev1.PodList
	selector := kube.As[batchv1.Job](hook).Spec.Selector
	if selector == nil || listSelected(ctx, c, &list, hook.GetNamespace(), selector) != nil {
		return nil
	}
	pods := slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return !metav1.IsControlledBy(&pod, hook) })
	slices.SortStableFunc(pods, func(a, b corev1.Pod) int { return b.CreationTimestamp.Compare(a.CreationTimestamp.Time) })
	return pods
}

func failedContainer(pod *corev1.Pod) (corev1.ContainerStatus, bool) {
	// A sidecar is killed after the others have ended, so the init containers come last.
	for _, status := range slices.Concat(pod.Status.ContainerStatuses, pod.Status.InitContainerStatuses) {
		if ended := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated); ended != nil && ended.ExitCode != 0 {
			return status, true
		}
	}
	return corev1.ContainerStatus{}, false
}

func readLog(ctx context.Context, c *kube.Cluster, pod *corev1.Pod, status corev1.ContainerStatus) string {
	ctx, cancel := context.WithTimeout(ctx, logTimeout)
	defer cancel()
	log, err := c.Clientset().CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{
		Container: status.Name, Previous: status.State.Terminated == nil,
		TailLines: ptr.To[int64](tailLines), LimitBytes: ptr.To[int64](1 << 20),
	}).DoRaw(ctx)
	if err != nil {
		return ""
	}
	return string(log)
}

// waitsFor says why a pod has not run.
func waitsFor(pod *corev1.Pod) string {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if waiting := status.State.Waiting; waiting != nil && waiting.Message != "" {
			return waiting.Message
		}
	}
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse {
			return c.Message
		}
	}
	return pod.Status.Message
}

// tail keeps the last lines, without what would steer a terminal. It cuts no line, since half a secret could no longer be hidden.
func tail(log string) string {
	log = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, log)
	var kept []string
	room := tailBytes
	for _, line := range slices.Backward(strings.Split(strings.TrimSpace(log), "\n")) {
		if len(line) > tailBytes {
			line = fmt.Sprintf("[a line of %d bytes]", len(line))
		}
		room -= len(line)
		if room < 0 || len(kept) == tailLines {
			break
		}
		kept = append(kept, line)
	}
	slices.Reverse(kept)
	return strings.Join(kept, "\n")
}
