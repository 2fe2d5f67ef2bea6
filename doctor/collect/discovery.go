package collect

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	discoveryv2 "k8s.io/api/apidiscovery/v2"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/discovery"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// discover reads the cluster's version and, in one request, its API groups. Any user may, and a dead API does not fail it.
// It returns where each custom kind is served, also under its name in lower case.
func (r *reader) discover(ctx context.Context) (map[snapshot.Kind]resource, error) {
	var info version.Info
	if err := r.getJSON(ctx, "/version", "application/json", &info); err != nil {
		return nil, err
	}
	// Kubernetes 1.29 has only v2beta1, which has the same shape.
	var groups discoveryv2.APIGroupDiscoveryList
	accept := discovery.AcceptV2 + "," + strings.Replace(discovery.AcceptV2, "v=v2", "v=v2beta1", 1) + "," + discovery.AcceptV1
	if err := r.getJSON(ctx, "/apis", accept, &groups); err != nil {
		return nil, err
	}
	r.s.KubernetesVersion = info.GitVersion
	if len(groups.Items) == 0 {
		return nil, nil
	}
	r.s.Groups, r.s.APIs = map[string]bool{}, map[snapshot.Kind]snapshot.API{}
	served := map[snapshot.Kind]resource{}
	for _, group := range groups.Items {
		r.s.Groups[group.Name] = slices.ContainsFunc(group.Versions, func(v discoveryv2.APIVersionDiscovery) bool {
			return v.Freshness != discoveryv2.DiscoveryFreshnessStale
		})
		// The preferred version comes first.
		for _, v := range group.Versions {
			for _, listed := range v.Resources {
				if listed.ResponseKind == nil {
					continue
				}
				kind := snapshot.Kind(listed.ResponseKind.Kind + "." + group.Name)
				api := snapshot.API{
					Resource: listed.Resource, Namespaced: listed.Scope == discoveryv2.ScopeNamespace,
					Scalable: slices.ContainsFunc(listed.Subresources, func(s discoveryv2.APISubresourceDiscovery) bool {
						return s.Subresource == "scale"
					}),
				}
				if earlier, seen := r.s.APIs[kind]; !kind.Custom() || seen && (earlier.Scalable || !api.Scalable) {
					continue
				}
				r.s.APIs[kind] = api
				served[kind] = resource{
					kind: kind, root: "/apis/" + group.Name + "/" + v.Version, plural: api.Resource, namespaced: api.Namespaced, proxied: true,
				}
				served[snapshot.Kind(strings.ToLower(string(kind)))] = served[kind]
			}
		}
	}
	return served, nil
}

func (r *reader) getJSON(ctx context.Context, path, accept string, into any) error {
	result := r.request().AbsPath(path).SetHeader("Accept", accept).Do(ctx)
	data, err := result.Raw()
	if err != nil {
		return fmt.Errorf("read %s: %w", path, result.Error())
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("read %s: the answer is not that of a Kubernetes API server: %w", path, err)
	}
	return nil
}
