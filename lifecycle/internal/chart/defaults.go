package chart

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	clientscheme "k8s.io/client-go/kubernetes/scheme"

	"addonctl.dev/addonctl/doctor/folder"
	"addonctl.dev/addonctl/upgrade"
)

// RenderDefaults renders a repository's chart with its own values, as a release named after it. Hooks are left out.
func RenderDefaults(ctx context.Context, job folder.Job) (*folder.Built, error) {
	data, err := packFolder(ctx, job.Dir, job.Root.Resolve)
	if err != nil {
		return nil, err
	}
	apis, err := assumedAPIs(job.Kubernetes)
	if err != nil {
		return nil, err
	}
	// The renderer is the first to unpack the chart, within its own limits.
	output, err := Render(ctx, nil, Input{
		Archive: &Archive{Data: data}, Namespace: job.Namespace, Revision: 1, Kubernetes: job.Kubernetes, APIs: apis, WithFiles: true,
	})
	if err != nil {
		return nil, err
	}
	for i := range output.Built.Objects {
		o := &output.Built.Objects[i]
		_, template, _ := strings.Cut(o.File, "/")
		o.File = filepath.Join(job.Dir, template)
		if _, err := job.Root.Resolve(o.File); err != nil {
			// It is in a subchart that is packed, or has an alias.
			o.File = filepath.Join(job.Dir, chartutil.ChartfileName)
		}
	}
	return output.Built, nil
}

// renderWithFiles is renderHere for a chart in a repository, which seldom holds the charts that it depends on.
func renderWithFiles(in *Input, ask askParent) (*Output, error) {
	loaded, err := loader.LoadArchive(bytes.NewReader(in.Archive.Data))
	if err != nil {
		return nil, err
	}
	missing := missingDependencies(loaded)
	loaded.Metadata.Dependencies = slices.DeleteFunc(loaded.Metadata.Dependencies, func(d *helmchart.Dependency) bool {
		return slices.Contains(missing, d.Name)
	})
	in.Release = loaded.Name()
	output, err := renderLoaded(loaded, in, ask)
	const dependencies = `the dependencies that "helm dependency build" would fetch`
	switch {
	case len(missing) == 0:
	case err != nil:
		err = errors.New("it cannot be built without " + dependencies)
	default:
		output.Built.Lacks = []string{dependencies}
	}
	return output, err
}

// assumedAPIs are those that a version of Kubernetes has built in, and those of the autoscalers, for which charts ask.
func assumedAPIs(kubernetes string) ([]string, error) {
	version, err := upgrade.ParseKubernetes(kubernetes)
	if err != nil {
		return nil, err
	}
	apis := []string{
		"autoscaling.k8s.io/v1", "autoscaling.k8s.io/v1/VerticalPodAutoscaler", "keda.sh/v1alpha1", "keda.sh/v1alpha1/ScaledObject",
		"apiextensions.k8s.io/v1", "apiregistration.k8s.io/v1",
	}
	kinds := clientscheme.Scheme.AllKnownTypes()
	for kind := range kinds {
		apiVersion := kind.GroupVersion().String()
		// Every version has options and events. Only a kind that can be listed tells whether it is served.
		listed := kinds[kind.GroupVersion().WithKind(kind.Kind+"List")] != nil
		if _, removed := upgrade.Removed(apiVersion, kind.Kind, version); listed && !removed && !strings.Contains(kind.Version, "alpha") {
			apis = append(apis, apiVersion, apiVersion+"/"+kind.Kind)
		}
	}
	return apis, nil
}

// withFiles returns the objects of a release and its CRDs, each with its template.
func withFiles(manifests []*manifest) (*Output, error) {
	built := &folder.Built{}
	for _, m := range manifests {
		if !m.inCRDFolder && isHook(m.document()) {
			continue
		}
		data, err := m.object.MarshalJSON()
		if err != nil {
			return nil, err
		}
		built.Objects = append(built.Objects, folder.BuiltObject{JSON: data, File: m.file})
	}
	return &Output{Built: built}, nil
}
