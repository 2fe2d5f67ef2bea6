package prove

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// webhook is one that the API server calls through a Service.
type webhook struct {
	// title is what a sentence calls it.
	title   string
	service addon.ObjectRef
	hasCA   bool
}

// webhooksOf lists the webhooks of a configuration of either kind, or the conversion webhook of a CRD.
// One with a URL is left out: it has no endpoints, and may have a public CA.
func webhooksOf(o *kube.Object) []webhook {
	var all []webhook
	add := func(title string, parent map[string]any, path ...string) {
		content, _, _ := unstructured.NestedMap(parent, path...)
		config := kube.As[admissionv1.WebhookClientConfig](&kube.Object{Object: content})
		if s := config.Service; s != nil {
			// Charts fill the field with a line break until a controller injects the bundle.
			hasCA := len(bytes.TrimSpace(config.CABundle)) > 0
			all = append(all, webhook{title, kube.Named(kube.Service, s.Namespace, s.Name).ObjectRef, hasCA})
		}
	}
	if kube.Is(o, kube.CRD) {
		add("its conversion webhook", o.Object, "spec", "conversion", "webhook", "clientConfig")
	}
	for _, entry := range kube.Maps(o.Object, "webhooks") {
		add(fmt.Sprint("the webhook ", entry["name"]), entry, "clientConfig")
	}
	return all
}

func (e *examination) conversions(ctx context.Context) error {
	for _, crd := range e.CRDs {
		if len(webhooksOf(crd)) == 0 {
			continue
		}
		ref := kube.Ref(crd)
		live := e.Live[ref]
		var err error
		switch {
		case live != nil:
		case crd.GetUID() != "":
			live = crd
		default:
			live, err = kube.Get(ctx, e.cluster, kube.Identify(crd))
		}
		if live != nil {
			err = e.webhooks(ctx, live)
		}
		if apierrors.IsForbidden(err) {
			e.skip(ref, "its conversion webhook was not checked", "grant get on customresourcedefinitions")
		} else if err != nil {
			return err
		}
	}
	return nil
}

// webhooks notes the first webhook of the object that the API server cannot call.
func (e *examination) webhooks(ctx context.Context, o *kube.Object) error {
	fault := newFault(kube.Ref(o), kube.Ref(o).String())
	fault.Code = addon.WebhookNotReady
	all := webhooksOf(o)
	if i := slices.IndexFunc(all, func(w webhook) bool { return !w.hasCA }); i >= 0 {
		fault.Message = all[i].title + " has no CA bundle"
		fault.Remedy = "wait, or check what should fill in caBundle: the chart's values, a hook of the chart, or a CA injector"
		e.addEffect(fault)
		return nil
	}
	for _, w := range all {
		ready, err := e.hasEndpoint(ctx, w.service)
		switch {
		case apierrors.IsForbidden(err):
			e.skip(fault.Object, "the endpoints of "+w.title+" were not checked", "grant list on endpointslices in "+w.service.Namespace)
			return nil
		case err != nil:
			return err
		case !ready:
			fault.Message = fmt.Sprintf("%s has no ready endpoint behind the %s", w.title, w.service)
			fault.Remedy = fmt.Sprintf("wait, or check its selector and its pods: kubectl describe service %s -n %s",
				w.service.Name, w.service.Namespace)
			e.addEffect(fault)
			return nil
		}
	}
	return nil
}

func (e *examination) hasEndpoint(ctx context.Context, service addon.ObjectRef) (bool, error) {
	if ready, known := e.endpoints[service]; known {
		return ready, nil
	}
	if live := e.Live[service]; live != nil && kube.As[corev1.Service](live).Spec.Type == corev1.ServiceTypeExternalName {
		return true, nil
	}
	ready, err := kube.HasEndpoint(ctx, e.cluster, service)
	if err != nil {
		return false, err
	}
	e.endpoints[service] = ready
	return ready, nil
}
