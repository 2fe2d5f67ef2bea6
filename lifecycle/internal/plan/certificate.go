package plan

import (
	"errors"
	"slices"
	"strings"

	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/desire/certs"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (p *planner) writeCertificate() {
	set := p.want.Set
	if set.Lifetime == 0 {
		return
	}
	want := set.Secret(p.want.Certificate.Data)
	ref, reason := kube.Ref(want), p.want.Certificate.Reason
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
	return !strings.HasSuffix(field, "caBundle") && !strings.HasSuffix(field, kube.CertificateAnnotation)
}

// renewCertificate carries a rotation on through a pause. It changes no other field, and repairs nothing.
func (p *planner) renewCertificate() {
	set, decision := p.want.Set, p.want.Certificate
	if set.Lifetime == 0 || decision.Problem != nil && !errors.Is(decision.Problem, certs.ErrExpired) {
		return
	}
	var users []*kube.Object
	behind := false
	for _, want := range slices.Backward(set.Released) {
		live := p.Ours(kube.Ref(want))
		if live != nil && (kube.Routes(live) || set.Serves(live)) {
			users = append(users, live)
		}
		if live != nil && set.Serves(live) {
			behind = behind || !desire.Presents(live, decision.Data)
		}
	}
	if decision.Reason == "" && !decision.Rotating && !behind {
		return
	}
	if decision.Reason != "" {
		p.writeCertificate()
	}
	for i, following := range set.OverlayOn(users, decision.Data) {
		if kube.Digest(following) != kube.Digest(users[i]) {
			p.add(report.Update, kube.Ref(following), "follow the certificate", "", Update{Object: following})
		}
	}
}
