package act

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// migrate rewrites every object in the storage version, and only then drops the old versions.
func migrate(ctx context.Context, c *kube.Cluster, crd desire.CRD) error {
	i := slices.IndexFunc(crd.Final.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Storage })
	storage := crd.Final.Versions[i].Name
	var live *kube.Object
	err := kube.Await(ctx, c, kube.Identify(crd.Live), "storing "+storage, func(o *kube.Object) bool {
		live = o
		return o != nil && stores(c, crd.Final, storage)
	})
	if err != nil {
		return err
	}
	if err := rewriteInstances(ctx, c, live); err != nil {
		return err
	}
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		var current apiextensionsv1.CustomResourceDefinition
		if err := c.Get(ctx, client.ObjectKey{Name: crd.Name}, &current); err != nil {
			return err
		}
		current.Status.StoredVersions = []string{storage}
		if err := c.Status().Update(ctx, &current); err != nil || len(current.Spec.Versions) == len(crd.Final.Versions) {
			return err
		}
		current.Spec = crd.Final
		return c.Update(ctx, &current)
	})
}

// stores reports whether the API server has taken up the new storage version. Discovery shows it only as this hash.
func stores(c *kube.Cluster, spec apiextensionsv1.CustomResourceDefinitionSpec, version string) bool {
	sum := sha256.Sum256([]byte(spec.Group + "/" + version + "/" + spec.Names.Kind))
	served, err := c.Clientset().Discovery().ServerResourcesForGroupVersion(spec.Group + "/" + version)
	return err == nil && slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool {
		return r.Name == spec.Names.Plural && (r.StorageVersionHash == "" || r.StorageVersionHash == base64.StdEncoding.EncodeToString(sum[:8]))
	})
}

func rewriteInstances(ctx context.Context, c *kube.Cluster, crd *kube.Object) error {
	resource, _, err := kube.Resource(c, crd)
	if err != nil {
		return err
	}
	instances, err := kube.Instances(ctx, c, crd)
	if err != nil {
		return err
	}
	rewrites, ctx := errgroup.WithContext(ctx)
	rewrites.SetLimit(8)
	for _, instance := range instances {
		rewrites.Go(func() error {
			err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
				_, err := resource.Namespace(instance.GetNamespace()).Update(ctx, instance, metav1.UpdateOptions{FieldManager: kube.FieldManager})
				if apierrors.IsConflict(err) {
					newer, readErr := resource.Namespace(instance.GetNamespace()).Get(ctx, instance.GetName(), metav1.GetOptions{})
					if readErr != nil {
						return readErr
					}
					instance = newer
				}
				return err
			})
			if client.IgnoreNotFound(err) != nil {
				return fmt.Errorf("rewrite %s: %w", kube.Ref(instance), err)
			}
			return nil
		})
	}
	return rewrites.Wait()
}
