package prove

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/crashlog"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

const (
	schedulingPatience = 15 * time.Second
	newNodePatience    = 10 * time.Minute
	volumePatience     = 3 * time.Minute
	// pullPatience covers the kubelet's first three retries, after 10, 30 and 70 seconds.
	pullPatience = 90 * time.Second
	// crashPatience outlasts the crashes that a restarting API server causes.
	crashPatience = 30 * time.Second
	// youngPod is the age up to which a pod's restarts all count as one crash loop.
	youngPod = 10 * time.Minute
)

// podName is random, and would make every attempt's message a new one.
var podName = regexp.MustCompile(`pods "[^"]*" is forbidden: `)

// diagnosePod reports whether the pod shows why it is not ready.
func diagnosePod(ctx context.Context, c *kube.Cluster, def *addon.Definition, pod *corev1.Pod, fault *Fault) bool {
	update := func(flags string) string { return "addonctl update " + shell.Quote(def.Name) + " " + flags }
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Reason == corev1.PodReasonUnschedulable {
			patience := schedulingPatienceOf(ctx, c, pod)
			fault.setCause(addon.Unschedulable, patience, "no node can take its pod: "+condition.Message,
				"add or free a node, or change the component's resources, nodeSelector or tolerations: "+update("--set KEY=VALUE"))
			fault.Since = condition.LastTransitionTime.Time
			return true
		}
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := cmp.Or(status.State.Waiting, &corev1.ContainerStateWaiting{})
		ended := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
		switch {
		case slices.Contains([]string{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"}, waiting.Reason):
			fault.setCause(addon.ImagePullFailed, pullPatience,
				fmt.Sprintf("the image %s cannot be pulled: %s", status.Image, cmp.Or(waiting.Message, waiting.Reason)),
				"correct the image or the pull secrets, or use a mirror: "+update("--set "+registrySetting(def)))
			if waiting.Reason == "InvalidImageName" {
				fault.Patience = 0
			}
		case flaps(pod, status, c.Now()):
			crashed(ctx, c, pod, status, fault)
			fault.Since = pod.CreationTimestamp.Time
		case waiting.Reason == "CreateContainerConfigError" || waiting.Reason == "CreateContainerError":
			fault.setCause(addon.PodRejected, crashPatience, "the node cannot create its container: "+waiting.Message,
				"create the Secret or ConfigMap that it lacks, or change its settings; for more: "+describePod(pod))
		case !status.Ready && ended != nil && (ended.ExitCode != 0 || status.RestartCount > 1):
			crashed(ctx, c, pod, status, fault)
		default:
			continue
		}
		if fault.Code == addon.CrashLoop {
			fault.Remedy = fmt.Sprintf("read the whole log: kubectl logs -n %s %s --previous\nif a setting caused it: %s",
				pod.Namespace, pod.Name, update("--unset KEY"))
		}
		return true
	}
	return false
}

func describePod(pod *corev1.Pod) string {
	return "kubectl describe pod " + pod.Name + " -n " + pod.Namespace
}

// flaps reports whether a young container comes up and dies, again and again. Any one check may find it ready.
func flaps(pod *corev1.Pod, status corev1.ContainerStatus, now time.Time) bool {
	ended := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
	if ended == nil || now.Sub(pod.CreationTimestamp.Time) > youngPod {
		return false
	}
	if ended.Reason == "OOMKilled" {
		return status.RestartCount >= 2 && (!status.Ready || now.Sub(ended.FinishedAt.Time) < 2*time.Minute)
	}
	// A program that dies at once may only be missing the API server.
	cameUp := ended.FinishedAt.Sub(ended.StartedAt.Time) >= 5*time.Second
	return status.RestartCount >= 3 && !status.Ready && cameUp
}

func crashed(ctx context.Context, c *kube.Cluster, pod *corev1.Pod, status corev1.ContainerStatus, fault *Fault) {
	ended := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
	line := crashlog.Cause(ended.Message)
	if line == "" && ended.Reason != "OOMKilled" {
		options := &corev1.PodLogOptions{Container: status.Name, Previous: status.State.Terminated == nil, TailLines: ptr.To[int64](300)}
		// Without the log, the exit status is still worth reporting.
		if log, err := c.Clientset().CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).DoRaw(ctx); err == nil {
			line = crashlog.Cause(string(log))
		}
	}
	patience := crashPatience
	if crashlog.IsUsageError(line) {
		patience = 0
	}
	message := fmt.Sprintf("the %s container keeps ending with status %d", status.Name, ended.ExitCode)
	if ended.Reason == "OOMKilled" {
		line = "it runs out of memory"
	}
	fault.setCause(addon.CrashLoop, patience, strings.TrimSuffix(message+": "+line, ": "), "")
}

// registrySetting is the value that names a mirror. Other people's charts each have their own.
func registrySetting(def *addon.Definition) string {
	if def.BuiltIn() {
		return "image.registry=REGISTRY"
	}
	return "KEY=VALUE"
}

// schedulingPatienceOf is longer while the Cluster Autoscaler or Karpenter is making room for the pod, or a volume may be on its way.
func schedulingPatienceOf(ctx context.Context, c client.Reader, pod *corev1.Pod) time.Duration {
	events, _ := eventsOf(ctx, c, pod) // Without them, nothing is known to be coming.
	scalesUp := func(e corev1.Event) bool { return e.Reason == "TriggeredScaleUp" || e.Reason == "Nominated" }
	claims := func(v corev1.Volume) bool { return v.PersistentVolumeClaim != nil || v.Ephemeral != nil }
	switch {
	case pod.Status.NominatedNodeName != "" || slices.ContainsFunc(events, scalesUp):
		return newNodePatience
	case slices.ContainsFunc(pod.Spec.Volumes, claims):
		return volumePatience
	}
	return schedulingPatience
}

func eventsOf(ctx context.Context, c client.Reader, o client.Object) ([]corev1.Event, error) {
	var events corev1.EventList
	err := c.List(ctx, &events, client.InNamespace(o.GetNamespace()), client.MatchingFields{"involvedObject.uid": string(o.GetUID())})
	return events.Items, err
}
