// Package recognise knows VPA and metrics-server by content, under any name and from any installer.
package recognise

import (
	"path"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
)

// The components of VPA.
const (
	Recommender         = "recommender"
	Updater             = "updater"
	AdmissionController = "admission-controller"
)

const (
	vpaName       = `(?:^|[-_./])(?:vpa|vertical-?pod-?autoscaler)`
	architectures = `amd64|arm64|arm|ppc64le|s390x|fips`
)

var (
	// A mirror may flatten the path into the name, and a build may add its architecture.
	vpaImage     = regexp.MustCompile(vpaName + `[-_/](recommender|updater|admission-controller|admission)(?:-(?:` + architectures + `))*$`)
	metricsImage = regexp.MustCompile(`(?:^|/|(?:mirrored|hardened|k8s|eks|bitnami|metrics-server|kubernetes)[-_.])` +
		`metrics[-_]server(?:-(?:` + architectures + `|rhel\d+))*$`)
	namesVPA   = regexp.MustCompile(vpaName + `(?:$|[-_./])`)
	versionTag = regexp.MustCompile(`^v?(\d+\.\d+\.\d+)`)
)

// VPAComponent says which component of VPA a pod runs, and in which container.
func VPAComponent(pod *corev1.PodSpec) (component string, container *corev1.Container, ok bool) {
	for i := range pod.Containers {
		c := &pod.Containers[i]
		repository, _ := SplitImage(c.Image)
		for _, name := range []string{repository, program(c)} {
			if !strings.Contains(name, "vpa") && !strings.Contains(name, "autoscaler") {
				continue
			}
			if match := vpaImage.FindStringSubmatch(name); match != nil {
				if match[1] == "admission" {
					return AdmissionController, c, true
				}
				return match[1], c, true
			}
		}
		// OpenShift has one image for all three. Other products have an "updater" too, so the command alone is no proof.
		if name := program(c); name == Recommender || name == Updater || name == AdmissionController {
			if namesVPA.MatchString(repository) || namesVPA.MatchString(c.Name) || namesVPA.MatchString(pod.ServiceAccountName) {
				return name, c, true
			}
		}
	}
	return "", nil, false
}

// MetricsServer returns the container that runs metrics-server.
func MetricsServer(pod *corev1.PodSpec) (*corev1.Container, bool) {
	for i := range pod.Containers {
		c := &pod.Containers[i]
		repository, _ := SplitImage(c.Image)
		if program(c) == "metrics-server" || strings.Contains(repository, "metrics") && metricsImage.MatchString(repository) {
			return c, true
		}
	}
	return nil, false
}

// VPAWebhook reports whether an entry is that of VPA's admission controller.
// Under another name it must ask for pods and for VPAs by name, and for nothing else, which no policy engine does.
func VPAWebhook(webhook *admissionv1.MutatingWebhook) bool {
	if webhook.Name == "vpa.k8s.io" || strings.HasSuffix(webhook.Name, ".vpa.k8s.io") {
		return true
	}
	var pods, vpas bool
	for _, rule := range webhook.Rules {
		for _, resource := range rule.Resources {
			switch {
			case resource == "pods":
				pods = true
			case resource == "verticalpodautoscalers" && slices.Contains(rule.APIGroups, "autoscaling.k8s.io"):
				vpas = true
			default:
				return false
			}
		}
	}
	service := webhook.ClientConfig.Service
	named := namesVPA.MatchString(webhook.Name) || service != nil && namesVPA.MatchString(service.Name)
	return vpas && (pods || named) || pods && service != nil && service.Name == "vpa-webhook"
}

// Flags returns a container's flags by name, without dashes. A flag without a value is "true", and the last one wins.
func Flags(container *corev1.Container) map[string]string {
	flags := map[string]string{}
	words := slices.Concat(container.Command, container.Args)
	for i, word := range words {
		if !isFlag(word) {
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if !hasValue {
			value = "true"
			if i+1 < len(words) && !isFlag(words[i+1]) && words[i+1] != "--" {
				value = words[i+1]
			}
		}
		flags[name] = value
	}
	return flags
}

// Version returns the version in a container's image tag, without a "v", or "" when the tag does not tell.
func Version(container *corev1.Container) string {
	_, tag := SplitImage(container.Image)
	if match := versionTag.FindStringSubmatch(tag); match != nil {
		return match[1]
	}
	return ""
}

func isFlag(word string) bool {
	name := strings.TrimLeft(word, "-")
	return name != word && name != "" && (name[0] < '0' || name[0] > '9')
}

func program(container *corev1.Container) string {
	if len(container.Command) == 0 {
		return ""
	}
	return path.Base(container.Command[0])
}

// SplitImage returns the repository and the tag of an image, and drops its digest.
func SplitImage(image string) (repository, tag string) {
	repository, _, _ = strings.Cut(image, "@")
	if colon := strings.LastIndex(repository, ":"); colon > strings.LastIndex(repository, "/") {
		return repository[:colon], repository[colon+1:]
	}
	return repository, ""
}

// MountedSecrets names the Secrets that a pod mounts.
func MountedSecrets(spec *corev1.PodSpec) (names []string) {
	for _, volume := range spec.Volumes {
		if volume.Secret != nil {
			names = append(names, volume.Secret.SecretName)
		}
		if volume.Projected != nil {
			for _, source := range volume.Projected.Sources {
				if source.Secret != nil {
					names = append(names, source.Secret.Name)
				}
			}
		}
	}
	return names
}

// SeesNewPods reports whether an entry has a rule for the creation of pods. A manifest may leave the versions out.
func SeesNewPods(webhook *admissionv1.MutatingWebhook) bool {
	return slices.ContainsFunc(webhook.Rules, func(rule admissionv1.RuleWithOperations) bool {
		return covers(rule.Operations, admissionv1.Create) && covers(rule.APIGroups, "") && covers(rule.Resources, "pods") &&
			(len(rule.APIVersions) == 0 || covers(rule.APIVersions, "v1"))
	})
}

func covers[T ~string](list []T, value T) bool {
	return slices.Contains(list, value) || slices.Contains(list, "*") || slices.Contains(list, "*/*")
}
