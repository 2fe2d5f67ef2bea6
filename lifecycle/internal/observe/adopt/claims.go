package adopt

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

// Claim is who else has a say in an object that has the name of one of a declared add-on's.
type Claim struct {
	Object *kube.Object
	// Release is the Helm release that the object's annotations name, if any.
	Release helm.Name
	// Holder is another add-on or a live release. Nothing is taken from it.
	Holder string
	// InUse says why the object is no dead leftover, and Stop how to keep its tracker from fighting back.
	InUse, Stop string
}

// NeedsConsent reports whether --take-over would let the add-on have the object.
func (c Claim) NeedsConsent() bool { return c.Holder == "" && c.InUse != "" }

// ReadClaims finds out who has a say in each of the objects.
func ReadClaims(ctx context.Context, c client.Reader, def *addon.Definition, ours helm.Name, objects []*kube.Object) ([]Claim, error) {
	releases := map[helm.Name]helm.Release{ours: {}}
	var claims []Claim
	for _, o := range objects {
		owner, released := helm.Owner(o)
		if _, known := releases[owner]; released && !known {
			found, err := helm.Find(ctx, c, owner)
			if err != nil {
				return nil, err
			}
			releases[owner] = found
		}
		claim := Claim{Object: o, Release: owner}
		// A live release may no longer list an object, which it has then kept or is about to take.
		if release := releases[owner]; release.Manifest != nil || len(release.Damaged) > 0 {
			claim.Holder = fmt.Sprintf("the Helm release %s/%s", owner.Namespace, owner.Name)
		} else if other := o.GetLabels()[addon.AddonLabel]; other != "" && other != def.Name && !released {
			claim.Holder = "the add-on " + other
		}
		var err error
		claim.InUse, claim.Stop, err = inUse(ctx, c, o)
		if err != nil {
			return nil, err
		}
		claims = append(claims, claim)
	}
	return claims, nil
}

func inUse(ctx context.Context, c client.Reader, o *kube.Object) (why, stop string, err error) {
	if tracker, tracked := TrackerOf(o); tracked {
		return "the " + tracker.Name + " tracks it", tracker.Suspend, nil
	}
	if controller := metav1.GetControllerOf(o); controller != nil {
		return fmt.Sprintf("the %s %s controls it", controller.Kind, controller.Name), "", nil
	}
	if runs(o) {
		return "it is a workload that runs", "", nil
	}
	if kube.Is(o, kube.ConfigMap) || kube.Is(o, kube.ServiceAccount) {
		why, err = usedByPod(ctx, c, o)
		return why, "", err
	}
	for _, service := range kube.ServicesBehind(o) {
		if served, err := kube.HasEndpoint(ctx, c, service); served || err != nil {
			return "it leads to pods that run", "", err
		}
	}
	return "", "", nil
}

func usedByPod(ctx context.Context, c client.Reader, o *kube.Object) (string, error) {
	var pods corev1.PodList
	if err := c.List(ctx, &pods, client.InNamespace(o.GetNamespace())); err != nil {
		return "", err
	}
	for _, pod := range pods.Items {
		uses := pod.Spec.ServiceAccountName == o.GetName()
		if kube.Is(o, kube.ConfigMap) {
			uses = slices.Contains(configMapsOf(pod.Spec), o.GetName())
		}
		if uses && pod.DeletionTimestamp == nil && pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed {
			return "the pod " + pod.Name + " uses it", nil
		}
	}
	return "", nil
}

func configMapsOf(pod corev1.PodSpec) (names []string) {
	for _, volume := range pod.Volumes {
		names = append(names, cmp.Or(volume.ConfigMap, &corev1.ConfigMapVolumeSource{}).Name)
		for _, source := range cmp.Or(volume.Projected, &corev1.ProjectedVolumeSource{}).Sources {
			names = append(names, cmp.Or(source.ConfigMap, &corev1.ConfigMapProjection{}).Name)
		}
	}
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		for _, source := range container.EnvFrom {
			names = append(names, cmp.Or(source.ConfigMapRef, &corev1.ConfigMapEnvSource{}).Name)
		}
		for _, variable := range container.Env {
			names = append(names, cmp.Or(cmp.Or(variable.ValueFrom, &corev1.EnvVarSource{}).ConfigMapKeyRef, &corev1.ConfigMapKeySelector{}).Name)
		}
	}
	return names
}

func runs(o *kube.Object) bool {
	replicas, _, _ := unstructured.NestedInt64(o.Object, "spec", "replicas")
	suspended, _, _ := unstructured.NestedBool(o.Object, "spec", "suspend")
	switch {
	case desire.Runs(o):
		return desire.StateOfHook(o) == desire.HookRunning
	case o.GetKind() == "CronJob":
		return !suspended
	}
	return replicas > 0 || kube.Is(o, kube.DaemonSet)
}

// ClassifyClaims decides from the claims which objects are adopted, and which block the add-on. It does no I/O.
func ClassifyClaims(def *addon.Definition, claims []Claim, consent []types.UID) Classification {
	out := Classification{Adopted: map[addon.ObjectRef]string{}}
	for _, claim := range claims {
		ref := kube.Ref(claim.Object)
		finding := addon.Finding{Severity: addon.Error, Object: ref}
		switch {
		case claim.Holder != "":
			finding.Code, finding.Message = addon.NameTaken, fmt.Sprintf("%s needs this name, but it belongs to %s", def.Title, claim.Holder)
			finding.Remedy = "change the values so that the chart uses another name, or take the object out of that release"
			out.Blockers = append(out.Blockers, finding)
		case claim.InUse == "":
			out.Adopted[ref] = "a leftover with our name and no owner"
		case slices.Contains(consent, claim.Object.GetUID()):
			out.Adopted[ref] = "taken over, though " + claim.InUse
		default:
			finding.Code, finding.Message = addon.TakeOverNeeded, fmt.Sprintf("%s needs this name, and %s", def.Title, claim.InUse)
			finding.Remedy = "run the same command with --take-over, or: addonctl enable " + shell.Quote(def.Name) + " --take-over"
			if claim.Stop != "" {
				finding.Remedy = fmt.Sprintf("stop it from fighting back (%s), then %s", claim.Stop, finding.Remedy)
			}
			out.OtherInstalls = append(out.OtherInstalls, finding)
		}
	}
	return out
}

// ForeignRelease classifies a release that has the name of ours. madeFor names the add-on whose it is, if any.
func ForeignRelease(def *addon.Definition, release helm.Name, madeFor string) Classification {
	finding := addon.Finding{Severity: addon.Error, Object: release.Ref()}
	if madeFor != "" {
		finding.Code, finding.Message = addon.NameTaken, "this release belongs to the add-on "+madeFor
		finding.Remedy = "give " + def.Name + " another releaseName or namespace"
		return Classification{Blockers: []addon.Finding{finding}}
	}
	finding.Code, finding.Message = addon.TakeOverNeeded, "a Helm release of this name is installed, and addonctl did not make it"
	finding.Remedy = fmt.Sprintf("manage it where it is: addonctl enable %s --take-over -n %s", shell.Quote(def.Name), release.Namespace)
	return Classification{OtherInstalls: []addon.Finding{finding}}
}
