package kit

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon/v1alpha1"
)

// System is where add-ons run by default.
const System = "kube-system"

var apiVersions = map[string]string{
	"Deployment": "apps/v1", "PodDisruptionBudget": "policy/v1", "Lease": "coordination.k8s.io/v1",
	"Role": "rbac.authorization.k8s.io/v1", "RoleBinding": "rbac.authorization.k8s.io/v1",
	"ClusterRole": "rbac.authorization.k8s.io/v1", "ClusterRoleBinding": "rbac.authorization.k8s.io/v1",
	"MutatingWebhookConfiguration": "admissionregistration.k8s.io/v1", "APIService": "apiregistration.k8s.io/v1",
	"CustomResourceDefinition": "apiextensions.k8s.io/v1", "VerticalPodAutoscaler": "autoscaling.k8s.io/v1",
	"VerticalPodAutoscalerCheckpoint": "autoscaling.k8s.io/v1", "Addon": v1alpha1.GroupVersion.String(),
	"HorizontalPodAutoscaler": "autoscaling/v2", "AddonDefinition": v1alpha1.GroupVersion.String(),
	"DaemonSet": "apps/v1", "StatefulSet": "apps/v1", "Job": "batch/v1", "CronJob": "batch/v1",
	"ValidatingWebhookConfiguration": "admissionregistration.k8s.io/v1", "EndpointSlice": "discovery.k8s.io/v1",
	"ScaledObject": "keda.sh/v1alpha1", "ScaledJob": "keda.sh/v1alpha1", "TriggerAuthentication": "keda.sh/v1alpha1",
}

// Names that many tests need, as steps print them.
const (
	Webhook   = "MutatingWebhookConfiguration vpa-webhook"
	Evictions = "ClusterRoleBinding addonctl-vpa-evictions"
	VPACRD    = "CustomResourceDefinition verticalpodautoscalers.autoscaling.k8s.io"
)

// Named is an empty object, from "Kind namespace/name" or "Kind name".
func Named(ref string) *unstructured.Unstructured {
	kind, name, _ := strings.Cut(ref, " ")
	o := &unstructured.Unstructured{}
	o.SetGroupVersionKind(schema.FromAPIVersionAndKind("v1", kind))
	if apiVersion, grouped := apiVersions[kind]; grouped {
		o.SetAPIVersion(apiVersion)
	}
	if namespace, rest, namespaced := strings.Cut(name, "/"); namespaced {
		o.SetNamespace(namespace)
		name = rest
	}
	o.SetName(name)
	return o
}

// Ref is the reverse of Named.
func Ref(o *unstructured.Unstructured) string {
	return o.GetKind() + " " + strings.TrimPrefix(o.GetNamespace()+"/"+o.GetName(), "/")
}

// Find reads an object, or returns nil.
func (c Cluster) Find(ref string) *unstructured.Unstructured {
	c.T.Helper()
	o := Named(ref)
	err := c.Get(c.T.Context(), client.ObjectKeyFromObject(o), o)
	if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		return nil
	}
	require.NoError(c.T, err)
	return o
}

// Object reads an object that must exist.
func (c Cluster) Object(ref string) *unstructured.Unstructured {
	c.T.Helper()
	o := c.Find(ref)
	require.NotNil(c.T, o, "%s does not exist", ref)
	return o
}

// Text is an object's JSON.
func (c Cluster) Text(ref string) string {
	c.T.Helper()
	text, err := json.Marshal(c.Object(ref))
	require.NoError(c.T, err)
	return string(text)
}

// Addon reads an Addon.
func (c Cluster) Addon(name string) *v1alpha1.Addon {
	c.T.Helper()
	a := &v1alpha1.Addon{}
	require.NoError(c.T, client.IgnoreNotFound(c.Get(c.T.Context(), client.ObjectKey{Name: name}, a)))
	return a
}

// AwaitPhase waits until an Addon's status speaks of its spec, with that phase.
func (c Cluster) AwaitPhase(name string, phase v1alpha1.Phase) {
	c.T.Helper()
	c.Eventually(name+" is "+string(phase), func() bool {
		a := c.Addon(name)
		return a.Status.Phase == phase && a.Status.ObservedGeneration == a.Generation
	})
}

// Edit patches an object: with a JSON patch if that is a list, and else with a merge patch.
func (c Cluster) Edit(ref, patch string, options ...client.PatchOption) {
	c.T.Helper()
	kind := types.MergePatchType
	if strings.HasPrefix(patch, "[") {
		kind = types.JSONPatchType
	}
	require.NoError(c.T, c.Patch(c.T.Context(), Named(ref), client.RawPatch(kind, []byte(patch)), options...))
}

// Parse reads YAML documents.
func (c Cluster) Parse(manifest string) []*unstructured.Unstructured {
	c.T.Helper()
	var objects []*unstructured.Unstructured
	for decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader("# YAML\n"+manifest), 4096); ; {
		o := &unstructured.Unstructured{}
		err := decoder.Decode(&o.Object)
		if errors.Is(err, io.EOF) {
			return objects
		}
		if require.NoError(c.T, err); len(o.Object) > 0 {
			objects = append(objects, o)
		}
	}
}

// Plant creates the objects of a manifest, each as soon as its kind is served. A Namespace may exist already.
func (c Cluster) Plant(manifest string) {
	c.T.Helper()
	for _, o := range c.Parse(manifest) {
		var err error
		c.Eventually(o.GetKind()+" is served", func() bool {
			err = c.Create(c.T.Context(), o)
			return !meta.IsNoMatchError(err) && (!apierrors.IsNotFound(err) || apiVersions[o.GetKind()] == "apps/v1")
		})
		if o.GetKind() != "Namespace" || !apierrors.IsAlreadyExists(err) {
			require.NoError(c.T, err)
		}
	}
}

// All lists the objects of some kinds, in all namespaces.
func (c Cluster) All(selector client.ListOption, kinds ...string) []*unstructured.Unstructured {
	c.T.Helper()
	var all []*unstructured.Unstructured
	for _, kind := range kinds {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(Named(kind + "List").GroupVersionKind())
		list.SetAPIVersion(Named(kind).GetAPIVersion())
		if err := c.List(c.T.Context(), list, selector); !apierrors.IsNotFound(err) && !meta.IsNoMatchError(err) {
			require.NoError(c.T, err)
		}
		for i := range list.Items {
			all = append(all, &list.Items[i])
		}
	}
	return all
}

// ChartKinds are the kinds that the charts make, with the Secrets.
var ChartKinds = []string{
	"MutatingWebhookConfiguration", "APIService", "Deployment", "Service", "ServiceAccount", "Secret", "PodDisruptionBudget",
	"Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding",
}
