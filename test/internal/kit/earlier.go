package kit

import (
	_ "embed"
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/stretchr/testify/require"
	certutil "k8s.io/client-go/util/cert"

	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/test/internal/programs"
)

//go:embed earlier.yaml
var earlierTemplate string

// Earlier describes a small look-alike of another installer's VPA, on the real images.
type Earlier struct {
	Namespace string
	// Prefix begins the Deployments' names.
	Prefix string
	// Release is empty for an install like the script's, whose admission controller registers its own webhook.
	Release     string
	Version     string
	WithoutCRDs bool
	// Extra is more YAML.
	Extra string
}

// The two usual shapes.
var (
	Script = Earlier{Namespace: System, Prefix: "vpa", Version: "1.5.1"}
	Chart  = Earlier{Namespace: "autoscaling", Prefix: "old-vpa", Release: "old", Version: "1.5.1"}
)

// Manifest renders the install, its CRDs first.
func (c Cluster) Manifest(e Earlier) string {
	c.T.Helper()
	certificate, key, err := certutil.GenerateSelfSignedCertKey("vpa-webhook."+e.Namespace+".svc", nil, nil)
	require.NoError(c.T, err)
	version, _ := catalog.Default().Find("vpa").Version(e.Version)
	if e.WithoutCRDs {
		version.CRDs = nil
	}
	encode := base64.StdEncoding.EncodeToString
	var manifest strings.Builder
	require.NoError(c.T, template.Must(template.New("").Parse(earlierTemplate)).Execute(&manifest, struct {
		Earlier
		CRDs, Components []string
		Certificate, Key string
	}{e, version.CRDs, []string{"admission-controller", "recommender", "updater"}, encode(certificate), encode(key)}))
	return manifest.String()
}

// Install makes the earlier install: with Helm, its CRDs templated, if it has a release.
func (c Cluster) Install(e Earlier) {
	c.T.Helper()
	if e.Release == "" {
		c.Plant(c.Manifest(e))
		return
	}
	c.InstallRelease(e.Release, e.Namespace, c.Manifest(e))
}

// InstallRelease installs a chart of one template with Helm.
func (c Cluster) InstallRelease(name, namespace, manifest string) {
	c.T.Helper()
	chart := c.ChartOf(manifest)
	c.Helm(programs.Helm3, "install", name, chart, "--namespace", namespace, "--create-namespace", "--disable-openapi-validation")
}

// ChartOf writes a chart of one template, and returns its folder.
func (c Cluster) ChartOf(manifest string) string {
	c.T.Helper()
	chart := c.T.TempDir()
	require.NoError(c.T, os.Mkdir(filepath.Join(chart, "templates"), 0o700))
	require.NoError(c.T, os.WriteFile(filepath.Join(chart, "Chart.yaml"), []byte("{apiVersion: v2, name: earlier, version: 1.0.0}"), 0o600))
	require.NoError(c.T, os.WriteFile(filepath.Join(chart, "templates", "all.yaml"), []byte(manifest), 0o600))
	return chart
}
