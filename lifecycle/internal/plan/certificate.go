package plan

import (
	"errors"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"

	"addonctl.dev/addonctl/lifecycle/internal/certs"
	"addonctl.dev/addonctl/lifecycle/internal/drift"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (p *planner) writeCertificate() {
	set := p.Goal.Set
	if set.Lifetime == 0 {
		return
	}
	want := set.Secret(p.Certificate.Data)
	ref, reason := object.Ref(want), p.Certificate.Reason
	switch live := p.Live[ref]; {
	case reason == "" || live != nil && p.Ours(ref) == nil:
		p.converge(want)
	case live == nil:
		p.add(report.Create, ref, reason, "", Create{want})
	case drift.Immutable(want, live) != "":
		p.add(report.Replace, ref, reason, "", Replace{live, want})
	default:
		p.add(report.Update, ref, reason, "", Update{Object: drift.Merge(want, live)})
	}
}

func isNotOfCertificate(field string) bool {
	return !strings.HasSuffix(field, "caBundle") && !strings.HasSuffix(field, object.CertificateAnnotation)
}

// renewCertificate carries a rotation on through a pause. It changes no other field, and repairs nothing.
func (p *planner) renewCertificate() {
	set, decision := p.Goal.Set, p.Certificate
	if set.Lifetime == 0 || decision.Problem != nil && !errors.Is(decision.Problem, certs.ErrExpired) {
		return
	}
	var users []*object.Object
	behind := false
	for _, want := range slices.Backward(set.Released) {
		live := p.Ours(object.Ref(want))
		if live != nil && (object.Routes(live) || set.Serves(live)) {
			users = append(users, live)
		}
		if live != nil && set.Serves(live) {
			served := object.As[appsv1.Deployment](live).Spec.Template.Annotations[object.CertificateAnnotation]
			behind = behind || served != certs.Fingerprint(decision.Data)
		}
	}
	if decision.Reason == "" && !decision.Rotating && !behind {
		return
	}
	if decision.Reason != "" {
		p.writeCertificate()
	}
	for i, following := range set.OverlayOn(users, decision.Data) {
		if object.Digest(following) != object.Digest(users[i]) {
			p.add(report.Update, object.Ref(following), "follow the certificate", "", Update{Object: following})
		}
	}
}
