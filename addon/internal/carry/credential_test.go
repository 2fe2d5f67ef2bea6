package carry

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"addonctl.dev/addonctl/charts"
)

func TestCredentialsAreKnownByNameOrByText(t *testing.T) {
	for setting, want := range map[string]bool{
		"PGPASSWORD=x": true, "SECRET_KEY=x": true, "NEW_RELIC_LICENSE_KEY=x": true, "HTTPS_PROXY=bob:pw@proxy:3128": true,
		"HEADERS=Authorization=Bearer abc": true, "prometheus-address=https://abc@host/": true, "address=https://host/?api_key=abc": true,

		"password=$(FROM_SECRET)": false, "tls-private-key=/keys/key": false, "service-account-token-mode=legacy": false,
		"AWS_WEB_IDENTITY_TOKEN_FILE=/var/run/token": false, "HTTPS_PROXY=http://proxy:3128": false, "GSA=keda@project.example.com": false,
	} {
		name, text, _ := strings.Cut(setting, "=")
		assert.Equal(t, want, holdsCredential(name, text), setting)
	}
}

func TestAnAnnotationWithACredentialIsNamedAndNotCarried(t *testing.T) {
	tuning := New(charts.MetricsServer())
	tuning.setEach(map[string]string{"checks": `{"password": "hunter2"}`, "templated": `{"password": "%%env_PW%%"}`}, "podAnnotations")
	carried := tuning.Carried()
	assert.Equal(t, map[string]any{"templated": `{"password": "%%env_PW%%"}`}, carried.Values["podAnnotations"])
	assert.Equal(t, []string{"the annotation checks, since it holds a credential; set it through spec.valuesFrom"}, carried.Lost)
}
