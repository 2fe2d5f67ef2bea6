package carry

import (
	"cmp"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/doctor/recognise"
	"addonctl.dev/addonctl/internal/values"
)

// ourPod returns the pod and the container that replace the workload's. They are empty when they are not known.
func (w Workload) ourPod() (*corev1.PodSpec, *corev1.Container) {
	if w.Ours == nil {
		return &corev1.PodSpec{}, &corev1.Container{}
	}
	pod := &w.Ours.Spec.Template.Spec
	return pod, &pod.Containers[0]
}

// environment splits the container's variables, without those that our chart sets.
func (w Workload) environment() (carried, credentials []corev1.EnvVar) {
	_, ours := w.ourPod()
	for i, variable := range w.Container.Env {
		same := func(other corev1.EnvVar) bool { return other.Name == variable.Name }
		switch {
		case slices.ContainsFunc(ours.Env, same), slices.ContainsFunc(w.Container.Env[i+1:], same):
		case holdsCredential(variable.Name, variable.Value):
			credentials = append(credentials, variable)
		default:
			carried = append(carried, w.inOurContainer(variable))
		}
	}
	return carried, credentials
}

// inOurContainer drops the container's name from a reference to its own resources, since ours has another.
func (w Workload) inOurContainer(variable corev1.EnvVar) corev1.EnvVar {
	variable = *variable.DeepCopy()
	if from := variable.ValueFrom; from != nil && from.ResourceFieldRef != nil {
		from.ResourceFieldRef.ContainerName = ""
	}
	return variable
}

func (t *Tuning) environment(w Workload) {
	carried, credentials := w.environment()
	for _, variable := range credentials {
		t.Lose("%s's environment variable %s, since it holds a credential; put it into a Secret, and name that in %s",
			w.Name, variable.Name, values.FormatPath(w.path("envFrom")))
	}
	if len(carried) > 0 {
		t.Set(carried, w.path("env")...)
	}
	if len(w.Container.EnvFrom) > 0 {
		t.Set(w.Container.EnvFrom, w.path("envFrom")...)
	}
}

func holds(mount corev1.VolumeMount, file string) bool {
	return file != "" && strings.HasPrefix(path.Clean(file)+"/", path.Clean(mount.MountPath)+"/")
}

// holdsCertificate reports whether a mount has the serving certificate, which ours replaces.
func (w Workload) holdsCertificate(mount corev1.VolumeMount) bool {
	flags := recognise.Flags(w.Container)
	return holds(mount, cmp.Or(flags["tls-cert-file"], "/etc/tls-certs/serverCert.pem")) || holds(mount, flags["cert-dir"])
}

func (w Workload) volume(name string) corev1.Volume {
	if i := slices.IndexFunc(w.pod().Volumes, func(v corev1.Volume) bool { return v.Name == name }); i >= 0 {
		return *w.pod().Volumes[i].DeepCopy()
	}
	return corev1.Volume{}
}

// mounts splits the container's mounts, without that of the certificate, by whether our container has their path free.
func (w Workload) mounts() (carried, hidden []corev1.VolumeMount) {
	_, ours := w.ourPod()
	for _, mount := range w.Container.VolumeMounts {
		taken := slices.ContainsFunc(ours.VolumeMounts, func(own corev1.VolumeMount) bool { return holds(own, mount.MountPath) })
		switch {
		case w.holdsCertificate(mount), taken && w.volume(mount.Name).EmptyDir != nil:
		case taken:
			hidden = append(hidden, mount)
		default:
			carried = append(carried, mount)
		}
	}
	return carried, hidden
}

func (t *Tuning) volumes(w Workload) {
	mounts, hidden := w.mounts()
	for _, mount := range hidden {
		t.Lose("%s's volume %s, since our chart mounts its own at %s", w.Name, mount.Name, mount.MountPath)
	}
	ours, _ := w.ourPod()
	var volumes []corev1.Volume
	for i, mount := range mounts {
		volume := w.volume(mount.Name)
		named := func(other corev1.Volume) bool { return other.Name == volume.Name }
		if slices.ContainsFunc(ours.Volumes, named) {
			volume.Name = "extra-" + volume.Name
			mounts[i].Name = volume.Name
		}
		if !slices.ContainsFunc(volumes, named) {
			volumes = append(volumes, volume)
		}
	}
	if len(volumes) > 0 && t.Set(volumes, w.path("extraVolumes")...) {
		t.Set(mounts, w.path("extraVolumeMounts")...)
	}
}

// security carries the fields of the security contexts in which ours would differ. Ours may add restrictions.
func (t *Tuning) security(w Workload) {
	pod, container := w.ourPod()
	both := values.Normalize(map[string]any{
		"ourPod": pod.SecurityContext, "ourContainer": container.SecurityContext,
		"pod": w.pod().SecurityContext, "container": w.Container.SecurityContext,
	})
	fields := func(name string) map[string]any {
		found, _ := both[name].(map[string]any)
		return found
	}
	// A container inherits from its pod.
	inForce := map[string]any{}
	for _, level := range []struct{ key, ours, theirs string }{
		{"podSecurityContext", "ourPod", "pod"}, {"securityContext", "ourContainer", "container"},
	} {
		maps.Copy(inForce, fields(level.ours))
		theirs := fields(level.theirs)
		for _, field := range slices.Sorted(maps.Keys(theirs)) {
			if !reflect.DeepEqual(theirs[field], inForce[field]) {
				t.Set(theirs[field], w.path(level.key, field)...)
			}
		}
		maps.Copy(inForce, theirs)
	}
	if inForce["runAsUser"] == 0.0 && inForce["runAsNonRoot"] == true {
		t.Set(false, w.path("securityContext", "runAsNonRoot")...)
	}
}

// loseExtras lists what a pod had that our charts have no value for. It names things, and never shows their content.
func (t *Tuning) loseExtras(w Workload) {
	pod := w.pod()
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		if container.Name != w.Container.Name {
			t.Lose("%s's extra container %s; spec.patches can add it", w.Name, container.Name)
		}
	}
	for _, setting := range []struct {
		name string
		set  bool
	}{
		{"dnsConfig", pod.DNSConfig != nil},
		{"hostAliases", len(pod.HostAliases) > 0},
		{"hostUsers", pod.HostUsers != nil && !*pod.HostUsers},
		{"nodeName", pod.NodeName != ""},
		{"runtimeClassName", pod.RuntimeClassName != nil && *pod.RuntimeClassName != ""},
		{"schedulerName", pod.SchedulerName != "" && pod.SchedulerName != corev1.DefaultSchedulerName},
	} {
		if setting.set {
			t.Lose("%s's %s; spec.patches can set it", w.Name, setting.name)
		}
	}
}
