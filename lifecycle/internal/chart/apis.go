package chart

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	clientscheme "k8s.io/client-go/kubernetes/scheme"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// extensionTimeout is how long the server behind an APIService may take before it counts as dead.
const extensionTimeout = 5 * time.Second

// ServedAPIs returns Input.APIs for a cluster, sorted. As in Helm, a dead APIService serves nothing.
func ServedAPIs(ctx context.Context, c *kube.Cluster) ([]string, error) {
	listed, err := listAPIs(ctx, c)
	if err != nil {
		return nil, fmt.Errorf("list the cluster's APIs: %w", err)
	}
	// The list lags behind the health of an APIService, so these are asked in the way that Serves asks them.
	direct, err := extensionAPIs(ctx, c, slices.Collect(maps.Keys(listed)))
	if err != nil {
		return nil, fmt.Errorf("list the cluster's APIServices: %w", err)
	}
	served := sets.New[string]()
	for groupVersion, resources := range listed {
		if resources == nil {
			direct.Insert(groupVersion)
		} else if !direct.Has(groupVersion) {
			served.Insert(apiNames(groupVersion, resources.APIResources)...)
		}
	}
	answered, err := askEach(ctx, c, direct)
	if err != nil {
		return nil, err
	}
	return sets.List(served.Union(answered)), nil
}

// Serves tells for each of a few APIs whether ServedAPIs would list it. It makes one small request for each group version.
func Serves(ctx context.Context, c *kube.Cluster, asked []string) (map[string]bool, error) {
	groupVersions := sets.New[string]()
	for _, api := range asked {
		parts := strings.Split(api, "/")
		if parts[0] == "v1" {
			groupVersions.Insert("v1")
		} else if len(parts) > 1 {
			groupVersions.Insert(parts[0] + "/" + parts[1])
		}
	}
	served, err := askEach(ctx, c, groupVersions)
	if err != nil {
		return nil, err
	}
	answers := make(map[string]bool, len(asked))
	for _, api := range asked {
		answers[api] = served.Has(api)
	}
	return answers, nil
}

// listAPIs reads aggregated discovery, in two requests. A group version whose resources it does not tell maps to nil.
func listAPIs(ctx context.Context, c *kube.Cluster) (map[string]*metav1.APIResourceList, error) {
	groups, resources, stale, err := c.Clientset().DiscoveryClient.GroupsAndMaybeResourcesWithContext(ctx)
	if err != nil {
		return nil, err
	}
	listed := map[string]*metav1.APIResourceList{}
	for _, groupVersion := range metav1.ExtractGroupVersions(groups) {
		parsed, _ := schema.ParseGroupVersion(groupVersion)
		listed[groupVersion] = resources[parsed]
	}
	for groupVersion := range stale {
		listed[groupVersion.String()] = nil
	}
	return listed, nil
}

// extensionAPIs returns the group versions that another server may serve.
func extensionAPIs(ctx context.Context, c *kube.Cluster, listed []string) (sets.Set[string], error) {
	services := &unstructured.UnstructuredList{}
	services.SetGroupVersionKind(kube.APIService.GroupVersionKind)
	err := c.List(ctx, services)
	if apierrors.IsForbidden(err) {
		return sets.New(slices.DeleteFunc(listed, isBuiltInAPI)...), nil
	}
	extensions := sets.New[string]()
	for _, service := range services.Items {
		if _, remote, _ := unstructured.NestedString(service.Object, "spec", "service", "name"); remote {
			version, group, _ := strings.Cut(service.GetName(), ".")
			extensions.Insert(group + "/" + version)
		}
	}
	return extensions, err
}

func isBuiltInAPI(groupVersion string) bool {
	parsed, _ := schema.ParseGroupVersion(groupVersion)
	return clientscheme.Scheme.IsGroupRegistered(parsed.Group)
}

// askEach returns the APIs of those group versions that answer.
func askEach(ctx context.Context, c *kube.Cluster, groupVersions sets.Set[string]) (sets.Set[string], error) {
	var mu sync.Mutex
	served := sets.New[string]()
	var requests errgroup.Group
	requests.SetLimit(16)
	for groupVersion := range groupVersions {
		requests.Go(func() error {
			apis, err := askOne(ctx, c, groupVersion)
			mu.Lock()
			defer mu.Unlock()
			served.Insert(apis...)
			return err
		})
	}
	return served, requests.Wait()
}

func askOne(ctx context.Context, c *kube.Cluster, groupVersion string) ([]string, error) {
	path, valid := apiPath(groupVersion)
	if !valid {
		return nil, nil
	}
	limited, builtIn := ctx, isBuiltInAPI(groupVersion)
	if !builtIn {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, extensionTimeout)
		defer cancel()
	}
	resources, err := readResources(limited, c, path)
	switch {
	case err == nil:
		return apiNames(groupVersion, resources), nil
	case apierrors.IsNotFound(err), !builtIn && ctx.Err() == nil && isDeadExtension(err):
		return nil, nil
	}
	return nil, fmt.Errorf("ask whether the cluster serves %s: %w", groupVersion, err)
}

// isDeadExtension tells what a broken server behind an APIService causes from an API server that is busy or out of reach.
func isDeadExtension(err error) bool {
	var status *apierrors.StatusError
	if errors.As(err, &status) {
		return !apierrors.IsTooManyRequests(err)
	}
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, errNoResourceList)
}

var errNoResourceList = errors.New("the answer is no list of resources")

func readResources(ctx context.Context, c *kube.Cluster, path string) ([]metav1.APIResource, error) {
	body, err := c.Read(ctx, path)
	if err != nil {
		return nil, err
	}
	var list metav1.APIResourceList
	if json.Unmarshal(body, &list) != nil {
		return nil, errNoResourceList
	}
	return list.APIResources, nil
}

func apiNames(groupVersion string, resources []metav1.APIResource) []string {
	names := []string{groupVersion}
	for _, resource := range resources {
		if resource.Kind != "" {
			names = append(names, groupVersion+"/"+resource.Kind)
		}
	}
	return names
}

var namedGroupVersion = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*/[a-z][a-z0-9-]*$`)

// apiPath is where a group version is served. The text comes from a chart, and must lead to no other path.
func apiPath(groupVersion string) (path string, valid bool) {
	if groupVersion == "v1" {
		return "/api/v1", true
	}
	return "/apis/" + groupVersion, namedGroupVersion.MatchString(groupVersion)
}
