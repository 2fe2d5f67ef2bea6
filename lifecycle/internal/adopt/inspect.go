package adopt

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/component-helpers/auth/rbac/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/helm"
	"addonctl.dev/addonctl/lifecycle/internal/object"
)

// Inspect completes the scene with the objects that have our names, and with who owns and serves them.
func (s *Scene) Inspect(ctx context.Context, c *cluster.Cluster, set *desired.Set, namesakes, crds []*object.Object) error {
	s.Namesakes, s.CRDs = namesakes, crds
	if err := s.lookBehind(ctx, c, namesakes); err != nil {
		return err
	}
	suspects := slices.Concat(namesakes, s.Webhooks, crds)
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

func (s *Scene) lookBehind(ctx context.Context, c client.Reader, objects []*object.Object) error {
	var services []addon.ObjectRef
	for _, o := range objects {
		switch {
		case object.Is(o, cluster.Service):
			services = append(services, object.Ref(o))
		case object.Is(o, cluster.APIService):
			if ref, remote := ServiceOf(o); remote {
				services = append(services, ref)
			}
		case object.Is(o, cluster.MutatingWebhook):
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

func (s *Scene) readReleases(ctx context.Context, c *cluster.Cluster, owned []*object.Object) error {
	if s.Releases == nil {
		s.Releases = map[helm.Name][]*object.Object{}
	}
	asked := map[helm.Name]bool{}
	for _, o := range owned {
		name, released := helm.Owner(o)
		if _, known := s.Releases[name]; !released || known || asked[name] {
			continue
		}
		asked[name] = true
		head, err := helm.Latest(ctx, c, name)
		// The manager may read Secrets only in some namespaces, but may ask whether any other exists.
		if apierrors.IsForbidden(err) && apierrors.IsNotFound(c.Get(ctx, client.ObjectKey{Name: name.Namespace}, &corev1.Namespace{})) {
			continue
		}
		if err != nil {
			return err
		}
		if !head.Installed() {
			continue
		}
		if s.Releases[name], err = helm.Manifest(c, name); err != nil {
			return err
		}
	}
	return nil
}

// findBypasses finds others' bindings that would let our pods do what a gated binding withholds.
func (s *Scene) findBypasses(ctx context.Context, c client.Reader, set *desired.Set) error {
	for _, gated := range set.Gated {
		gate := object.As[rbacv1.ClusterRoleBinding](gated)
		role := set.Find(addon.ObjectRef{Kind: cluster.ClusterRole.Kind, Name: gate.RoleRef.Name})
		if !object.Is(gated, cluster.ClusterRoleBinding) || role == nil {
			continue
		}
		withheld := object.As[rbacv1.ClusterRole](role).Rules[:1]
		var all rbacv1.ClusterRoleBindingList
		if err := c.List(ctx, &all); err != nil {
			return fmt.Errorf("look for other bindings of %s: %w", s.Def.Title, err)
		}
		for _, binding := range all.Items {
			others := slices.DeleteFunc(slices.Clone(binding.Subjects), func(subject rbacv1.Subject) bool {
				return slices.Contains(gate.Subjects, subject)
			})
			if len(others) == len(binding.Subjects) || set.Find(addon.ObjectRef{Kind: gated.GetKind(), Name: binding.Name}) != nil {
				continue
			}
			var granted rbacv1.ClusterRole
			if err := c.Get(ctx, client.ObjectKey{Name: binding.RoleRef.Name}, &granted); client.IgnoreNotFound(err) != nil {
				return err
			}
			if covered, _ := validation.Covers(granted.Rules, withheld); !covered {
				continue
			}
			removal := Removal{
				Live:   object.From(&binding, cluster.ClusterRoleBinding),
				Reason: fmt.Sprintf("it would let %s act before the %s is proven", gate.Subjects[0].Name, desired.WaitsFor(gated)),
			}
			if len(others) > 0 {
				binding.Subjects = others
				removal.Rest = object.From(&binding, cluster.ClusterRoleBinding)
			}
			s.Bypasses = append(s.Bypasses, removal)
		}
	}
	return nil
}
