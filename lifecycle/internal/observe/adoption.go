package observe

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Adoption looks for the Helm release that a declared add-on could take over. Without a namespace it looks in all.
// It returns nil when none is installed, and a *report.InputError for one that cannot be taken over.
func Adoption(ctx context.Context, c *kube.Cluster, name helm.Name) (*desire.Adoption, error) {
	found, err := helm.Locate(ctx, c, name)
	if len(found) > 1 {
		return nil, &report.InputError{Message: fmt.Sprintf("several namespaces have a Helm release %s; choose one with --namespace", name.Name)}
	}
	if len(found) == 0 || !helm.Last(found[0].Heads).Installed() {
		return nil, err
	}
	heads := found[0].Heads
	taken := &desire.Adoption{Located: found[0], Head: helm.Last(heads), Deployed: helm.Last(heads)}
	if deployed := slices.DeleteFunc(slices.Clone(heads), func(h helm.Head) bool { return !h.Deployed() }); len(deployed) > 0 {
		taken.Deployed = helm.Last(deployed)
	}
	if taken.Head.Stamped() {
		return taken, nil
	}
	if taken.Moves() && taken.Head.InFlight() && c.Now().Sub(taken.Head.Modified) < helm.Grace {
		return nil, &report.InputError{Message: fmt.Sprintf(
			"revision %d of %s is %s; try again when that run has ended", taken.Head.Revision, taken.Head.Release.Ref(), taken.Head.Status)}
	}
	taken.Revision, err = helm.Read(c, taken.Deployed)
	if errors.Is(err, helm.ErrDamaged) {
		return nil, &report.InputError{Message: fmt.Sprintf(
			"revision %d of %s is damaged; repair it with helm rollback first", taken.Deployed.Revision, taken.Head.Release.Ref())}
	}
	return taken, err
}

// CarriedValues names the Secret that gets the values of a release which is taken over. They may hold passwords.
func CarriedValues(addonName string) v1alpha1.ValuesSource {
	return v1alpha1.ValuesSource{Secret: addonName + "-addonctl-values", Key: "values.yaml"}
}

// ValuesSecret is that Secret, for a release.
func ValuesSecret(addonName string, taken *desire.Adoption) *kube.Object {
	source := CarriedValues(addonName)
	text, err := yaml.Marshal(values.Copy(taken.Revision.Chart.Values))
	utilruntime.Must(err) // They come from JSON.
	return kube.Content(kube.From(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: taken.Head.Release.Namespace, Name: source.Secret},
		Data:       map[string][]byte{source.Key: text},
	}, kube.Secret))
}

// ReadsCarried reports whether valuesFrom names that Secret.
func ReadsCarried(addonName string, sources []v1alpha1.ValuesSource) bool {
	return slices.ContainsFunc(sources, func(s v1alpha1.ValuesSource) bool { return s.Secret == CarriedValues(addonName).Secret })
}

// StatesValues reports whether an Addon says itself what its values are, so that a take-over carries none. The Addon may be nil.
func StatesValues(a *v1alpha1.Addon) bool {
	return a != nil && (a.Spec.Values != nil || len(a.Spec.ValuesFrom) > 0) && !ReadsCarried(a.Name, a.Spec.ValuesFrom)
}

// readAdoption makes the take-over of a release wait for Flux, and names the values that it changes.
func (r *reading) readAdoption(ctx context.Context) error {
	taken := r.want.Request.Adoption
	if taken == nil || r.want.Set == nil {
		return nil
	}
	active, err := adopt.ActiveHelmReleases(ctx, r.Cluster, taken.Revision.Objects)
	r.Others.Blockers = append(r.Others.Blockers, active...)
	dropped := taken.Values == nil && len(taken.Revision.Chart.Values) > 0
	if changed := values.Changed(taken.Revision.Chart.Values, r.want.Set.Chart.Values); dropped && len(changed) > 0 {
		r.Others.Notes = append(r.Others.Notes, addon.Finding{
			Code: addon.SettingNotCarried, Severity: addon.Warning, Object: desire.AddonRef(r.Def),
			Message: "the Addon's values differ from the release's in " + phrase.Some(changed) + ", so the take-over upgrades the release",
			Remedy:  "to keep what runs, state the release's values in the Addon",
		})
	}
	return err
}
