package upgradecheck

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/upgrade"
)

const deprecatedMetric = "apiserver_requested_deprecated_apis"

func (r *reader) readReleases(ctx context.Context) error {
	for _, read := range []func(*kube.Cluster) ([]helm.Stored, error){helm.Current, helm.CurrentInConfigMaps} {
		// Helm's storage takes no context.
		if err := ctx.Err(); err != nil {
			return err
		}
		revisions, err := read(r.cluster)
		if err := r.tolerate(err, addon.RemovedAPIInRelease); err != nil {
			return err
		}
		for _, stored := range revisions {
			r.addRelease(stored)
		}
	}
	return nil
}

func (r *reader) addRelease(stored helm.Stored) {
	objects, err := stored.Objects()
	hooks, hooksErr := stored.Hooks()
	if err != nil || hooksErr != nil {
		// The parser's words may quote the manifest, which holds Secrets.
		r.skip(fmt.Sprintf("the manifest of %s is not valid YAML", stored.Release.Ref()), addon.RemovedAPIInRelease)
		return
	}
	release := upgrade.Release{
		Namespace: stored.Release.Namespace, Name: stored.Release.Name, Revision: stored.Revision,
		Ours: slices.ContainsFunc(r.input.Addons, func(a upgrade.Enabled) bool {
			inPlace := a.Definition.BuiltIn() || a.Namespace == stored.Release.Namespace
			return a.Definition.Release() == stored.Release.Name && inPlace && !a.Unmanaged
		}),
	}
	for i, o := range slices.Concat(objects, hooks) {
		name := o.GetName()
		if release.Ours {
			name = r.secrets.Text(name)
		}
		release.Objects = append(release.Objects, upgrade.ReleaseObject{
			APIVersion: o.GetAPIVersion(), Kind: o.GetKind(), Name: name, Hook: i >= len(objects),
		})
	}
	r.input.Releases = append(r.input.Releases, release)
}

func (r *reader) readRequests(ctx context.Context) error {
	result := r.cluster.Clientset().RESTClient().Get().AbsPath("/metrics").SetHeader("Accept", "text/plain, */*").Do(ctx)
	text, err := result.Raw()
	switch {
	case apierrors.IsForbidden(err):
		r.skip("you may not get the API server's /metrics", addon.RemovedAPIRequested)
	case apierrors.IsNotFound(err):
		r.skip("the API server does not serve /metrics", addon.RemovedAPIRequested)
	case err != nil:
		return fmt.Errorf("read the API server's metrics: %w", err)
	default:
		r.input.Requests, err = parseRequests(text)
		if err != nil {
			r.skip("the API server's metrics cannot be parsed: "+err.Error(), addon.RemovedAPIRequested)
		}
	}
	return nil
}

func parseRequests(metrics []byte) ([]upgrade.Request, error) {
	// The other metrics take megabytes.
	var wanted bytes.Buffer
	for line := range bytes.Lines(metrics) {
		if bytes.HasPrefix(line, []byte(deprecatedMetric+"{")) {
			wanted.Write(line)
		}
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(&wanted)
	if err != nil {
		return nil, err
	}
	var requests []upgrade.Request
	for _, metric := range families[deprecatedMetric].GetMetric() {
		labels := map[string]string{}
		for _, label := range metric.GetLabel() {
			labels[label.GetName()] = label.GetValue()
		}
		if metric.GetUntyped().GetValue() > 0 {
			requests = append(requests, upgrade.Request{
				APIVersion: schema.GroupVersion{Group: labels["group"], Version: labels["version"]}.String(),
				Resource:   labels["resource"], RemovedIn: labels["removed_release"],
			})
		}
	}
	return requests, nil
}
