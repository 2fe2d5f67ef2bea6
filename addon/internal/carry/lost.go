package carry

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/doctor/recognise"
)

// loseExtras lists what a pod had that our charts have no value for. It names things, and never shows their content.
func (t *Tuning) loseExtras(w Workload) {
	pod := w.pod()
	for _, env := range w.Container.Env {
		if env.Name != "NAMESPACE" && (env.ValueFrom == nil || env.ValueFrom.FieldRef == nil) {
			t.Lose("%s's environment variable %s", w.Name, env.Name)
		}
	}
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		if container.Name != w.Container.Name {
			t.Lose("%s's extra container %s", w.Name, container.Name)
		}
	}
	for _, volume := range pod.Volumes {
		if volume.EmptyDir == nil && !w.holdsCertificate(volume) {
			t.Lose("%s's volume %s", w.Name, volume.Name)
		}
	}
	for _, setting := range []struct {
		name string
		set  bool
	}{
		{"environment variables from a ConfigMap or Secret", len(w.Container.EnvFrom) > 0},
		{"dnsConfig", pod.DNSConfig != nil},
		{"hostAliases", len(pod.HostAliases) > 0},
		{"nodeName", pod.NodeName != ""},
		{"runtimeClassName", pod.RuntimeClassName != nil},
		{"schedulerName", pod.SchedulerName != "" && pod.SchedulerName != corev1.DefaultSchedulerName},
	} {
		if setting.set {
			t.Lose("%s's %s", w.Name, setting.name)
		}
	}
}

// holdsCertificate reports whether a volume has the serving certificate, which ours replaces.
func (w Workload) holdsCertificate(volume corev1.Volume) bool {
	file, ok := recognise.Flags(w.Container)["tls-cert-file"]
	if !ok {
		file = "/etc/tls-certs/serverCert.pem"
	}
	return slices.ContainsFunc(w.Container.VolumeMounts, func(mount corev1.VolumeMount) bool {
		return mount.Name == volume.Name && strings.HasPrefix(file+"/", path.Clean(mount.MountPath)+"/")
	})
}
