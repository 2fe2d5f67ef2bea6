package install

import (
	"fmt"
	"strings"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// working reports the webhooks that the API server cannot call, and returns the others.
func (c checker) working(hooks []hook) []hook {
	probe, probed := c.s.Probes["webhook"]
	// With several webhooks, a proof does not tell which of them answered.
	proven := probe.Passed && len(hooks) == 1
	var working []hook
	for _, h := range hooks {
		if h.Service == nil {
			if !probed {
				c.Skip("the webhook is called by URL", addon.WebhookUnreachable, addon.WebhookCertInvalid)
			}
		} else if !c.reachable(h, proven) || !c.trusted(h, proven) {
			continue
		}
		working = append(working, h)
	}
	return working
}

// failedProbe reports a proof that failed although no object shows why.
func (c checker) failedProbe(h hook) {
	probe, probed := c.s.Probes["webhook"]
	if !probed || probe.Passed {
		return
	}
	message := "A test request failed, though the webhook's objects look right" + finding.Evidence(probe.Detail) + "."
	if strings.Contains(probe.Detail, "x509") {
		c.Add(addon.WebhookCertInvalid, addon.Error, h.configuration.Key, message, h.reissue())
		return
	}
	remedy := "Let the control plane reach the admission controller's port through firewalls and NetworkPolicies. " +
		"If it does, restart the admission controller: it may serve an old certificate."
	if finding.Ours(&h.configuration.Meta) {
		remedy += " A private GKE cluster admits only 443 and 10250:\naddonctl update vpa --set webhook.port=10250"
	}
	c.Add(addon.WebhookUnreachable, addon.Error, h.configuration.Key, message, remedy)
}

func (h hook) reissue() string {
	return finding.Repair(&h.configuration.Meta,
		"Issue a certificate for the webhook's Service, put its CA in the webhook's caBundle, and restart the admission controller.")
}

func (c checker) reachable(h hook, proven bool) bool {
	fault := h.path.Blocked()
	if proven || fault.Why == "" {
		if _, _, known := h.path.Endpoints(); !proven && !known && h.path.Service != nil {
			c.Skip(c.s.Why(snapshot.KindEndpointSlice), addon.WebhookUnreachable)
		}
		return true
	}
	if len(h.path.Servers) == 0 || !h.path.Servers[0].Down() {
		fault.Remedy = finding.Repair(&h.configuration.Meta, fault.Remedy)
	} else if finding.Ours(&h.configuration.Meta) {
		fault.Remedy += "\nWhen the cause is gone:\naddonctl enable vpa"
	}
	c.Add(addon.WebhookUnreachable, addon.Error, h.configuration.Key,
		fmt.Sprintf("The API server cannot call the webhook: %s. %s", fault.Why, h.effect()), fault.Remedy)
	return false
}

func (c checker) trusted(h hook, proven bool) bool {
	key, secrets := h.configuration.Key, h.path.Certificates()
	remedy := h.reissue()
	why := h.path.WhyUntrusted(h.CABundle)
	switch {
	case why != "" && !proven:
		c.Add(addon.WebhookCertInvalid, addon.Error, key, fmt.Sprintf("The API server does not trust the webhook: %s. %s", why, h.effect()),
			remedy)
		return false
	case why != "" && len(h.CABundle) > 0:
		c.Add(addon.WebhookCertInvalid, addon.Warning, key,
			fmt.Sprintf("The webhook works until the admission controller loads its certificate again: %s.", why), remedy)
	case len(secrets) == 0 && !proven:
		c.Skip("the Secret with the webhook's certificate was not found or not read", addon.WebhookCertInvalid)
	case len(secrets) == 1 && expiresSoon(secrets[0].Certificate, c.s.Now()):
		c.Add(addon.WebhookCertInvalid, addon.Warning, key,
			fmt.Sprintf("The certificate in %s expires at %s.", secrets[0].Key, secrets[0].Certificate.NotAfter.Format(time.RFC3339)), remedy)
	}
	return true
}

// expiresSoon leaves a short-lived certificate alone while its issuer still has time to renew it.
func expiresSoon(c *snapshot.Certificate, now time.Time) bool {
	const notice = 30 * 24 * time.Hour
	return c.NotAfter.Sub(now) < min(notice, c.NotAfter.Sub(c.NotBefore)/10)
}
