package recognise

import (
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// The components of KEDA.
const (
	KEDAOperator = "keda-operator"
	KEDAAdapter  = "keda-metrics-apiserver"
	KEDAWebhooks = "keda-admission-webhooks"
)

// OpenShift calls KEDA the custom metrics autoscaler.
var kedaImage = regexp.MustCompile(`(?:^|[-_./])(?:keda|custom-metrics-autoscaler)` +
	`(-metrics-apiserver|-adapter|-admission-webhooks)?(?:-(?:` + architectures + `|rhel\d+))*$`)

// KEDAComponent says which component of KEDA a pod runs, and in which container.
func KEDAComponent(pod *corev1.PodSpec) (component string, container *corev1.Container, ok bool) {
	for i := range pod.Containers {
		c := &pod.Containers[i]
		repository, _ := SplitImage(c.Image)
		// The command comes first, since one image may hold all three.
		for _, name := range []string{program(c), repository} {
			if !strings.Contains(name, "keda") && !strings.Contains(name, "custom-metrics-autoscaler") {
				continue
			}
			switch match := kedaImage.FindStringSubmatch(name); {
			case match == nil:
			case match[1] == "":
				return KEDAOperator, c, true
			case match[1] == "-admission-webhooks":
				return KEDAWebhooks, c, true
			default:
				return KEDAAdapter, c, true
			}
		}
	}
	return "", nil, false
}
