package carry

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/doctor/recognise"
)

// upstreamRegistries are where upstream publishes, or once did. The old ones get no new versions.
var upstreamRegistries = []string{
	"registry.k8s.io/", "ghcr.io/kedacore/", "k8s.gcr.io/", "gcr.io/google_containers/", "gcr.io/google-containers/", "gcr.io/k8s-staging-",
	"us.gcr.io/k8s-artifacts-prod/", "eu.gcr.io/k8s-artifacts-prod/", "asia.gcr.io/k8s-artifacts-prod/",
}

// Images carries where the images come from, and how they are pulled. The version decides the tag.
func (t *Tuning) Images(workloads ...Workload) {
	if len(workloads) == 0 {
		return
	}
	mirror, shared := sharedMirror(workloads)
	if shared {
		t.Set(mirror, "image", "registry")
	}
	for _, w := range workloads {
		switch repository := w.repository(); {
		case shared, hasAnyPrefix(repository, upstreamRegistries...):
		case strings.Contains(repository, "bitnami"):
			t.Lose("%s's image %s, whose tags and paths are not upstream's", w.Name, repository)
		default:
			t.Set(repository, w.path("image", "repository")...)
		}
		if strings.Contains(w.Container.Image, "@") {
			t.Lose("%s's image digest, since the add-on's version decides the image", w.Name)
		}
	}
	t.pullPolicy(workloads)
	t.pullSecrets(workloads)
}

func (w Workload) repository() string {
	repository, _ := recognise.SplitImage(w.Container.Image)
	return repository
}

// sharedMirror returns the one registry that has every image under upstream's path, unless that is upstream's own.
func sharedMirror(workloads []Workload) (string, bool) {
	mirror := strings.TrimSuffix(workloads[0].repository(), "/"+workloads[0].Image)
	for _, w := range workloads {
		if w.repository() != mirror+"/"+w.Image || hasAnyPrefix(w.repository(), upstreamRegistries...) {
			return "", false
		}
	}
	return mirror, true
}

func (t *Tuning) pullPolicy(workloads []Workload) {
	policyOf := func(w Workload) corev1.PullPolicy {
		return cmp.Or(w.Container.ImagePullPolicy, corev1.PullIfNotPresent)
	}
	policy := policyOf(workloads[0])
	if slices.ContainsFunc(workloads, func(w Workload) bool { return policyOf(w) != policy }) {
		t.Lose("the components' different image pull policies, since our chart has one for all")
	} else if policy != corev1.PullIfNotPresent {
		t.Set(policy, "image", "pullPolicy")
	}
}

func (t *Tuning) pullSecrets(workloads []Workload) {
	var secrets []corev1.LocalObjectReference
	for _, w := range workloads {
		for _, secret := range w.pod().ImagePullSecrets {
			if secret.Name == "" || slices.Contains(secrets, secret) {
				continue
			}
			secrets = append(secrets, secret)
		}
	}
	if len(secrets) > 0 {
		t.Set(secrets, "imagePullSecrets")
	}
}
