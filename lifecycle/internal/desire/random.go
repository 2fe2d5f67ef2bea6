package desire

import (
	"cmp"
	"context"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// keepRandomKeys gives each random key of a Secret its live content, so that a cluster upgrade changes no password.
// A second render shows which keys are random. A certificate is made anew, since other objects hold its CA.
func (r *Renderer) keepRandomKeys(ctx context.Context, home string, output *chart.Output, render func() (*chart.Output, error)) error {
	secretsOf := func(objects []*kube.Object) map[addon.ObjectRef]*kube.Object {
		secrets := map[addon.ObjectRef]*kube.Object{}
		for _, o := range objects {
			if kube.Is(o, kube.Secret) && foldStringData(o) == nil {
				secrets[kube.Named(kube.Secret, cmp.Or(o.GetNamespace(), home), o.GetName()).ObjectRef] = o
			}
		}
		return secrets
	}
	secrets := secretsOf(output.Objects)
	if len(secrets) == 0 {
		return nil
	}
	second, err := render()
	if err != nil {
		return err
	}
	for ref, other := range secretsOf(second.Objects) {
		if secrets[ref] == nil || reflect.DeepEqual(secrets[ref].Object["data"], other.Object["data"]) {
			continue
		}
		live, err := kube.Get(ctx, r.Cluster, kube.Named(kube.Secret, ref.Namespace, ref.Name))
		if err != nil {
			return err
		}
		if live != nil {
			keepKeys(secrets[ref], other, live)
		}
	}
	return nil
}

func keepKeys(secret, second, live *kube.Object) {
	data, _ := secret.Object["data"].(map[string]any)
	for key, content := range data {
		again, _, _ := unstructured.NestedString(second.Object, "data", key)
		kept, present, _ := unstructured.NestedString(live.Object, "data", key)
		if present && content != again && placeholder(content) {
			data[key] = kept
		}
	}
}
