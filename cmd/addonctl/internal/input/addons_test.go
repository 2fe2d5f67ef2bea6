package input

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/lifecycle"
)

const (
	head  = "apiVersion: addonctl.dev/v1alpha1\nkind: Addon\nmetadata:\n  name: vpa\n"
	clean = head + `spec:
  enabled: true
  version: "1.6"
  values:
    recommender:
      replicas: 2
      podAnnotations: {team: Zoë}
    updater:
      replicas: 2
      podAnnotations: {team: Zoë}
`
	cleanJSON = `{"apiVersion": "addonctl.dev/v1alpha1", "kind": "Addon", "metadata": {"name": "vpa"},
"spec": {"enabled": true, "version": "1.6", "values": {
	"recommender": {"replicas": 2, "podAnnotations": {"team": "Zo\u00eb"}},
	"updater": {"replicas": 2, "podAnnotations": {"team": "Zoë"}}}}}`
	fromKubectl = `apiVersion: v1
items:
- apiVersion: addonctl.dev/v1alpha1
  kind: Addon
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"spec":{"enabled":false}}
    creationTimestamp: "2026-01-02T03:04:05Z"
    generation: 3
    managedFields:
    - {manager: addonctl, fieldsV1: {"f:spec": {}}}
    name: vpa
    resourceVersion: "812"
    uid: 0b6f0c0e-6a54-4b7e-9c1e-5f0d0a3b7c11
  spec:
    enabled: true
    values:
      recommender: {podAnnotations: {team: Zoë}, replicas: 2}
      updater: {podAnnotations: {team: Zoë}, replicas: 2}
    version: "1.6"
  status:
    effective: {enabled: false, namespace: elsewhere}
    phase: Ready
kind: List
metadata:
  resourceVersion: ""
`
)

type tree = map[string]any

func read(text string) ([]lifecycle.Change, error) { return readPath("-", text) }

func readPath(path, stdin string) (changes []lifecycle.Change, err error) {
	requests, err := Requests(catalog.Default(), []string{path}, strings.NewReader(stdin))
	for _, request := range requests {
		changes = append(changes, request.Change)
	}
	return changes, err
}

func utf16(t *testing.T, order unicode.Endianness, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

func TestEveryWayOfSavingGivesTheSameAddon(t *testing.T) {
	component := tree{"replicas": 2.0, "podAnnotations": tree{"team": "Zoë"}}
	want := []lifecycle.Change{{Name: "vpa", Enabled: new(true), Version: "1.6", Values: tree{"recommender": component, "updater": component}}}
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	anchored := head + "spec:\n  enabled: true\n  version: 1.6\n  values:\n    recommender: &both {replicas: 2, podAnnotations: {team: Zoë}}\n"
	for name, text := range map[string]string{
		"clean":             clean,
		"BOM":               "\uFEFF" + clean,
		"CRLF":              crlf,
		"PowerShell":        utf16(t, unicode.LittleEndian, crlf),
		"UTF-16 big-endian": utf16(t, unicode.BigEndian, clean),
		"comments":          "# ours\n" + strings.ReplaceAll(clean, "\n", " # why\n"),
		"empty documents":   "---\n# nothing\n---\n" + clean + "---\n\n---\n",
		"anchor":            anchored + "    updater: *both\n",
		"merge key":         anchored + "    updater: {<<: *both}\n",
		"JSON":              cleanJSON,
		"JSON as UTF-16":    utf16(t, unicode.LittleEndian, cleanJSON),
		"JSON List":         `{"apiVersion": "v1", "kind": "List", "items": [` + cleanJSON + `]}`,
		"kubectl get":       fromKubectl,
		"two documents":     head + "spec: {version: 1.5.1, values: {updater: {replicas: 3}}}\n---\n" + clean,
		"nulls come later": clean + "---\n" + head +
			"spec: {enabled: null, version: ~, values: {updater: {replicas: null}, recommender: null}}\n",
	} {
		t.Run(name, func(t *testing.T) {
			got, err := read(text)
			require.NoError(t, err)
			require.Equal(t, want, got)
		})
	}
}

func TestAbsenceAndNullSayNothing(t *testing.T) {
	for _, spec := range []string{"", "spec:\n", "spec: {}\n", "spec: {enabled: null, version: null, namespace: null, values: null}\n",
		"spec: {values: {recommender: {extraArgs: {v: null}}}}\n"} {
		got, err := read(head + spec)
		require.NoError(t, err, spec)
		require.Nil(t, got[0].Enabled, spec)
		require.Empty(t, got[0].Version+got[0].Namespace, spec)
		require.Empty(t, got[0].Values, spec)
	}
}

func TestFlagValuesStayAsWritten(t *testing.T) {
	for written, want := range map[string]string{
		"Off": "Off", "no": "no", "false": "false", "0.20": "0.20", "1e3": "1e3", "010": "010", "1:30": "1:30", "2026-01-02": "2026-01-02",
		"12345678901234567890": "12345678901234567890", `"{{ .Release.Name }}"`: "{{ .Release.Name }}", `"a\n'b' \"c\""`: "a\n'b' \"c\"",
	} {
		got, err := read(head + "spec:\n  values:\n    updater:\n      extraArgs:\n        x: " + written + "\n")
		require.NoError(t, err, written)
		require.Equal(t, tree{"updater": tree{"extraArgs": tree{"x": want}}}, got[0].Values)
	}
}

func aliasBomb() string {
	text := head + "status:\n  a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		text += fmt.Sprintf("  a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return text
}

func TestRefusalsNameThePlaceAndTheCure(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"duplicate key":     {head + "spec:\n  enabled: true\n  enabled: false\n", []string{"stdin:7:", "enabled"}},
		"duplicate in JSON": {`{"kind": "Addon",` + "\n" + `"kind": "Addon"}`, []string{"stdin:2:", "kind"}},
		"unknown field":     {head + "spec:\n  enable: true\n", []string{"stdin:6:", "did you mean spec.enabled?"}},
		"field too high":    {head + "enabled: true\n", []string{"stdin:5:", "did you mean spec.enabled?"}},
		"spec too deep":     {head + "  spec: {enabled: true}\n", []string{"stdin:5:", "belongs at the top"}},
		"values too high":   {head + "spec:\n  updater: {replicas: 2}\n", []string{"stdin:6:", "spec.values.updater?"}},
		"unknown value":     {head + "spec:\n  values:\n    updater:\n      replica: 2\n", []string{"stdin:8:", "updater.replicas?"}},
		"wrong type":        {head + "spec:\n  values:\n    updater:\n      replicas: two\n", []string{"stdin:8:", "a whole number"}},
		"quoted boolean":    {head + "spec:\n  enabled: \"false\"\n", []string{"stdin:6:", "without quotes"}},
		"number as boolean": {head + "spec:\n  enabled: 0\n", []string{"stdin:6:", "true or false"}},
		"1.60 is not 1.6":   {head + "spec:\n  version: 1.60\n", []string{"stdin:6:", `"1.60"`}},
		"bad namespace":     {head + "spec:\n  namespace: Kube_System\n", []string{"stdin:6:", "lower-case"}},
		"unknown add-on":    {strings.Replace(head, "vpa", "VPA", 1), []string{"stdin:4:", `did you mean "vpa"?`}},
		"no name":           {"apiVersion: addonctl.dev/v1alpha1\nkind: Addon\n", []string{"metadata.name is missing"}},
		"other kind":        {"apiVersion: v1\nkind: ConfigMap\n", []string{"stdin:2:", "only Addon"}},
		"other API":         {strings.Replace(head, "v1alpha1", "v1", 1), []string{"stdin:1:", "write addonctl.dev/v1alpha1"}},
		"nothing":           {"# empty\n", []string{"holds no Addon"}},
		"contradiction":     {clean + "---\n" + head + "spec: {enabled: false}\n", []string{"both enables and disables vpa"}},
		"every document":    {head + "x: 1\n---\n" + clean + "---\n" + head + "y: 1\n", []string{"stdin:5: x", "stdin:26: y"}},
		"too large":         {head + "status: {x: " + strings.Repeat("a", 1<<20) + "}\n", []string{"1 MiB"}},
		"too deep":          {head + "status: " + strings.Repeat("[", 100) + strings.Repeat("]", 100) + "\n", []string{"stdin:5:", "64"}},
		"alias bomb":        {aliasBomb(), []string{"stdin:", "alias"}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := read(c.text)
			require.Nil(t, got)
			for _, want := range c.want {
				require.ErrorContains(t, err, want)
			}
		})
	}
}

func TestAFolderIsReadInOrder(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"1.yaml": head + "spec: {version: 1.5.1}\n", "2.yml": head + "spec: {version: auto}\n",
		"3.yaml": strings.Replace(head, "vpa", "metrics-server", 1), "notes.txt": "not YAML: [",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	got, err := readPath(dir, "")
	require.NoError(t, err)
	require.Equal(t, []lifecycle.Change{{Name: "vpa", Version: "auto", Values: tree{}}, {Name: "metrics-server"}}, got)
}
