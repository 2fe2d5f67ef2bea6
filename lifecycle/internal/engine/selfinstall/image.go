package selfinstall

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/internal/image"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/report"
)

// fitNodes keeps the manager off the nodes that the image to push has no program for.
func (i *Installer) fitNodes(ctx context.Context) error {
	nodes := metav1.PartialObjectMetadataList{}
	nodes.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("NodeList"))
	if err := i.Engine.Cluster.List(ctx, &nodes, client.MatchingLabels{corev1.LabelOSStable: "linux"}); err != nil {
		return err
	}
	var architectures []string
	for _, node := range nodes.Items {
		architectures = append(architectures, node.Labels[corev1.LabelArchStable])
	}
	only, err := onlyArchitecture(i.Upload.Image.Architectures, architectures)
	if only != "" {
		selector := map[string]any{corev1.LabelOSStable: "linux", corev1.LabelArchStable: only}
		i.Values = values.Merge(map[string]any{"nodeSelector": selector}, i.Values)
	}
	return err
}

// onlyArchitecture is the one that the pods must select. It is empty if the image runs on every node.
func onlyArchitecture(built, ofNodes []string) (string, error) {
	lacking := slices.DeleteFunc(slices.Clone(ofNodes), func(a string) bool { return a == "" || slices.Contains(built, a) })
	if len(lacking) == 0 {
		return "", nil
	}
	for _, architecture := range built {
		if slices.Contains(ofNodes, architecture) {
			return architecture, nil
		}
	}
	return "", &report.InputError{Message: fmt.Sprintf(
		"the image would be for %s, and the cluster's nodes are %s; add --binary FILE, with the addonctl of the archive for linux_%[2]s",
		strings.Join(built, " and "), lacking[0])}
}

// push returns its step, or none if the registry has the image.
func (i *Installer) push(ctx context.Context, dryRun bool) ([]report.Step, error) {
	needed, err := i.Upload.Needed(ctx)
	if err != nil || !needed {
		return nil, err
	}
	step := report.Step{
		Addon: name, Action: report.Create, Object: addon.ObjectRef{Kind: "Image", Name: i.Upload.To.String()},
		Reason: "push addonctl for " + strings.Join(i.Upload.Image.Architectures, " and "),
	}
	if dryRun {
		return []report.Step{step}, nil
	}
	i.progress(report.Progress{Addon: name, Waiting: "the image is being pushed"})
	if err := i.Upload.Push(ctx); err != nil {
		return nil, err
	}
	i.progress(report.Progress{Addon: name, Step: &step})
	return []report.Step{step}, nil
}

func (i *Installer) progress(news report.Progress) {
	if i.Engine.Progress != nil {
		i.Engine.Progress(news)
	}
}

// outdated warns of an image that holds an older addonctl than this one. Its tag tells, or else the addonctl that first installed it.
func outdated(reference string, revisions []helm.Stored) []addon.Finding {
	version, evidence := strings.TrimPrefix(image.TagOf(reference), "v"), "its image is of addonctl"
	if _, err := semver.StrictNewVersion(version); err != nil {
		version, evidence = "", "its image was installed by addonctl"
		for _, revision := range slices.Backward(revisions) {
			if revision.Values["image"] != reference {
				break
			}
			version = revision.AppVersion
		}
	}
	if !build.NewerThan(version) {
		return nil
	}
	return []addon.Finding{{
		Code: addon.ManagerOutdated, Severity: addon.Warning, Object: addon.ObjectRef{Kind: "Image", Name: reference},
		Message: fmt.Sprintf("the manager is older than this addonctl, %s: %s %s", build.Version, evidence, version),
		Remedy:  "addonctl manager install --push REGISTRY/addonctl",
	}}
}
