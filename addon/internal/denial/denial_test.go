package denial

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/addon"
)

func TestOnlyTheWebhooksOwnAnswerCounts(t *testing.T) {
	calling := func(name, why string) error {
		return apierrors.NewInternalError(errors.New(`failed calling webhook "` + name + `": ` + why))
	}
	for _, test := range []struct {
		answer  error
		verdict addon.Verdict
		code    addon.Code
	}{
		{apierrors.NewBadRequest(`admission webhook "vpa.k8s.io" denied the request: max is below min`), addon.Passed, ""},
		{nil, addon.Failed, addon.WebhookUnreachable},
		{context.DeadlineExceeded, addon.Failed, addon.WebhookUnreachable},
		{calling("vpa.k8s.io", "no endpoints"), addon.Failed, addon.WebhookUnreachable},
		{calling("vpa.k8s.io", "x509: unknown authority"), addon.Failed, addon.WebhookCertInvalid},
		{calling("policy.test", "no endpoints"), addon.Inconclusive, addon.ProofInconclusive},
		{apierrors.NewBadRequest(`admission webhook "policy.test" denied the request`), addon.Inconclusive, addon.ProofInconclusive},
		{errors.New("connection refused"), addon.Inconclusive, addon.ProofInconclusive},
	} {
		result := Proof{}.judge(addon.ObjectRef{}, &admissionv1.MutatingWebhook{Name: "vpa.k8s.io"}, test.answer)
		assert.Equal(t, []string{string(test.verdict), string(test.code)}, []string{
			string(result.Verdict), string(result.Finding.Code),
		}, test.answer)
	}
}

func TestTheProbeGetsLabelsThatTheSelectorMatches(t *testing.T) {
	for text, possible := range map[string]bool{
		"!ours": true, "team=a,vpa": true, "tier in (a,b),tier notin (a)": true, "tier notin (a),tier": true, "tier,!tier": false,
	} {
		from, err := metav1.ParseToLabelSelector(text)
		require.NoError(t, err)
		made, err := selectedLabels(from)
		if assert.Equal(t, possible, err == nil, text) && possible {
			selector, err := labels.Parse(text)
			require.NoError(t, err)
			assert.True(t, selector.Matches(labels.Set(made)), text)
		}
	}
}
