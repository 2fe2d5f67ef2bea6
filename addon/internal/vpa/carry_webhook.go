package vpa

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"

	"addonctl.dev/addonctl/addon/internal/carry"
)

// carryServing carries how the admission controller listens. Its flags describe the webhook only while none is registered.
func carryServing(tuning *carry.Tuning, w carry.Workload, flags carry.Flags, registered bool) {
	hostNetwork := w.Deployment.Spec.Template.Spec.HostNetwork
	if hostNetwork {
		tuning.Set(true, "admissionController", "hostNetwork")
	}
	switch port, ok := tuning.TakeNumber(w, flags, "port"); {
	case !ok, port == 8000:
	case port == 8944, port == 10250 && hostNetwork:
		tuning.LoseFlag(w, "port", "the metrics or the kubelet have that port")
	default:
		tuning.Set(port, "webhook", "port")
	}
	if seconds, ok := tuning.TakeNumber(w, flags, "webhook-timeout-seconds"); ok && !registered {
		tuning.Set(seconds, "webhook", "timeoutSeconds")
	}
	if flags.TakeBool("webhook-failure-policy-fail") && !registered {
		tuning.Set(admissionv1.Fail, "webhook", "failurePolicy")
	}
	if flags.TakeBool("register-by-url") {
		tuning.LoseFlag(w, "register-by-url", "our webhook is called through its Service")
	}
	if flags.Take("webhook-labels") != "" {
		tuning.LoseFlag(w, "webhook-labels", "our chart labels the webhook")
	}
	flags.Drop("register-webhook", "webhook-service", "webhook-address", "webhook-port",
		"reload-cert", "client-ca-file", "tls-cert-file", "tls-private-key")
}
