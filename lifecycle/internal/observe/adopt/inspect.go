package adopt

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Inspect completes the scene with the objects that have our names, and with who owns and serves them.
func (s *Inventory) Inspect(ctx context.Context, c client.Reader, set *desire.Set, sameNames, crds []*kube.Object) error {
	s.SameNames, s.CRDs = sameNames, crds
	if err := s.lookBehind(ctx, c, sameNames); err != nil {
		return err
	}
	suspects := slices.Concat(sameNames, s.Webhooks, crds)
	for _, part := range s.replaced() {
		suspects = append(suspects, part.Object())
	}
	if err := s.readReleases(ctx, c, suspects); err != nil {
		return err
	}
	if set == nil {
		return nil
	}
	return s.findBypasses(ctx, c, set)
}

func (s *Inventory) lookBehind(ctx context.Context, c client.Reader, objects []*kube.Object) error {
	var services []addon.ObjectRef
	for _, o := range objects {
		switch {
		case kube.Is(o, kube.Service):
			services = append(services, kube.Ref(o))
		case kube.Is(o, kube.APIService):
			if ref, remote := ServiceOf(o); remote {
				services = append(services, ref)
			}
		case kube.Is(o, kube.MutatingWebhook):
			for _, entry := range entries(o) {
				if ref, inside := serviceOfEntry(entry); inside {
					services = append(services, ref)
				}
			}
		}
	}
	if s.Backends == nil {
		s.Backends = map[addon.ObjectRef]Backend{}
	}
	for _, ref := range services {
		if _, known := s.Backends[ref]; known {
			continue
		}
		backend, err := s.Backend(ctx, c, ref)
		if err != nil {
			return fmt.Errorf("look behind %s: %w", ref, err)
		}
		s.Backends[ref] = backend
	}
	return nil
}

// list reads the objects of a kind in one namespace, or with none in all.
func list(ctx context.Context, c client.Reader, kind schema.GroupVersionKind, namespace string) ([]*kube.Object, error) {
	all := &unstructured.UnstructuredList{}
	all.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err := c.List(ctx, all, client.InNamespace(namespace)); err != nil {
		return nil, err
	}
	objects := make([]*kube.Object, len(all.Items))
	for i := range all.Items {
		objects[i] = &all.Items[i]
	}
	return objects, nil
}
