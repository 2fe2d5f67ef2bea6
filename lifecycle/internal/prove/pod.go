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
	youngPod   = 10 * time.Minute
	maxLogLine = 400
)

var (
	// A log is only text, so its lines are told apart by their words.
	usageError = regexp.MustCompile(
		`unknown (shorthand )?flag|flag provided but not defined|invalid (argument|value) ".*" for |unrecognized feature gate`)
	errorLine = regexp.MustCompile(`^[EF]\d{4} |^(?i:error|panic|fatal)`)
	logPrefix = regexp.MustCompile(`^[IWEF]\d{4} [\d:.]+ +\d+ \S+\] `)
	// podName is random, and would make every attempt's message a new one.
	podName = regexp.MustCompile(`pods "[^"]*" is forbidden: `)
)

// diagnosePod reports whether the pod shows why it is not ready.
func diagnosePod(ctx context.Context, c *kube.Cluster, def *addon.Definition, pod *corev1.Pod, fault *Fault) bool {
	update := "addonctl update " + shell.Quote(def.Name)
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Reason == corev1.PodReasonUnschedulable {
			patience := schedulingPatienceOf(ctx, c, pod)
			fault.setCause(addon.Unschedulable, patience, "no node can take its pod: "+condition.Message,
				"add or free a node, or change the component's resources, nodeSelector or tolerations with "+update)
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
				"correct the image or the pull secrets, or use a mirror: "+update+" --set "+registrySetting(def))
			if waiting.Reason == "InvalidImageName" {
				fault.Patience = 0
			}
		case flaps(pod, status, c.Now()):
			crashed(ctx, c, pod, status, fault)
			fault.Since = pod.CreationTimestamp.Time
		case waiting.Reason == "CreateContainerConfigError" || waiting.Reason == "CreateContainerError":
			fault.setCause(addon.PodRejected, crashPatience, "the node cannot create its container: "+waiting.Message,
				"correct what the message names")
		case !status.Ready && ended != nil && (ended.ExitCode != 0 || status.RestartCount > 1):
			crashed(ctx, c, pod, status, fault)
		default:
			continue
		}
		if fault.Code == addon.CrashLoop {
			fault.Remedy = fmt.Sprintf("correct the setting with %s; the whole log: kubectl logs -n %s %s --previous",
				update, pod.Namespace, pod.Name)
		}
		return true
	}
	return false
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
	line := lastError(ended.Message)
	if line == "" && ended.Reason != "OOMKilled" {
		options := &corev1.PodLogOptions{Container: status.Name, Previous: status.State.Terminated == nil, TailLines: ptr.To[int64](300)}
		// Without the log, the exit status is still worth reporting.
		if log, err := c.Clientset().CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).DoRaw(ctx); err == nil {
			line = lastError(string(log))
		}
	}
	patience := crashPatience
	if usageError.MatchString(line) {
		patience = 0
	}
	message := fmt.Sprintf("the %s container keeps ending with status %d", status.Name, ended.ExitCode)
	if ended.Reason == "OOMKilled" {
		line = "it runs out of memory"
	}
	fault.setCause(addon.CrashLoop, patience, strings.TrimSuffix(message+": "+line, ": "), "")
}

// lastError picks the line of a log that says why the program ended, without its time.
func lastError(log string) string {
	lines := strings.Split(strings.TrimSpace(log), "\n")
	for _, pattern := range []*regexp.Regexp{usageError, errorLine} {
		for _, line := range slices.Backward(lines) {
			if pattern.MatchString(line) {
				line = logPrefix.ReplaceAllString(strings.TrimSpace(line), "")
				return strings.ToValidUTF8(line[:min(len(line), maxLogLine)], "")
			}
		}
	}
	return ""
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
