package input

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"addonctl.dev/addonctl/charts"
)

func TestSet(t *testing.T) {
	for set, want := range map[string]string{
		`updater.replicas=2`:                                    `{"updater": {"replicas": 2}}`,
		`updater.enabled=false,recommender.replicas=3`:          `{"updater": {"enabled": false}, "recommender": {"replicas": 3}}`,
		`updater.replicas=null`:                                 `{}`,
		`image.tag=1.60`:                                        `{"image": {"tag": "1.60"}}`,
		`image.tag=`:                                            `{"image": {"tag": ""}}`,
		`updater.extraArgs.mode=Off`:                            `{"updater": {"extraArgs": {"mode": "Off"}}}`,
		`updater.extraArgs.x=true`:                              `{"updater": {"extraArgs": {"x": "true"}}}`,
		`updater.extraArgs.x={{ .Values }}`:                     `{"updater": {"extraArgs": {"x": "{{ .Values }}"}}}`,
		`updater.extraArgs.x=a,b`:                               `{"updater": {"extraArgs": {"x": "a,b"}}}`,
		`updater.extraArgs.x=a\,b=c`:                            `{"updater": {"extraArgs": {"x": "a,b=c"}}}`,
		`updater.extraArgs.feature-gates=A=true,B=false`:        `{"updater": {"extraArgs": {"feature-gates": "A=true,B=false"}}}`,
		`updater.extraArgs.g=A=true,updater.replicas=2`:         `{"updater": {"extraArgs": {"g": "A=true"}, "replicas": 2}}`,
		`updater.nodeSelector.kubernetes.io/os=linux`:           `{"updater": {"nodeSelector": {"kubernetes.io/os": "linux"}}}`,
		`updater.nodeSelector.kubernetes\.io/os=linux`:          `{"updater": {"nodeSelector": {"kubernetes.io/os": "linux"}}}`,
		`updater.tolerations=[{"operator": "Exists"}]`:          `{"updater": {"tolerations": [{"operator": "Exists"}]}}`,
		`updater.tolerations=[]`:                                `{"updater": {"tolerations": []}}`,
		`updater.resources={limits: {cpu: 1}}`:                  `{"updater": {"resources": {"limits": {"cpu": "1"}}}}`,
		`imagePullSecrets[0].name=a,imagePullSecrets[1].name=b`: `{"imagePullSecrets": [{"name": "a"}, {"name": "b"}]}`,
		`webhook.namespaceSelector.matchExpressions[0].values={a,10}`: `{"webhook": {"namespaceSelector":
			{"matchExpressions": [{"values": ["a", "10"]}]}}}`,
	} {
		patch, _, err := Settings{Set: []string{set}}.Read(charts.VPA(), nil)
		require.NoError(t, err, set)
		got, err := json.Marshal(patch)
		require.NoError(t, err)
		require.JSONEq(t, want, string(got), set)
	}
}

func TestBadSettings(t *testing.T) {
	set := func(text string) Settings { return Settings{Set: []string{text}} }
	unset := func(text string) Settings { return Settings{Unset: []string{text}} }
	for _, c := range []struct {
		settings    Settings
		stdin, want string
	}{
		{settings: set(""), want: "write KEY=VALUE"},
		{settings: set("updater.replicas"), want: "write KEY=VALUE"},
		{settings: set("updatr.replicas=2"), want: "did you mean updater?"},
		{settings: set("replicas=2"), want: "recommender.replicas"},
		{settings: set("updater.replicas=0"), want: "at least 1"},
		{settings: set("updater.replicas="), want: "a whole number"},
		{settings: set("updater.enabled=maybe"), want: "true or false"},
		{settings: set("webhook.failurePolicy=fail"), want: "did you mean Fail?"},
		{settings: set("updater.extraArgs.--v=2"), want: "without the leading dashes"},
		{settings: set("updater.extraArgs.g=A=true,updatr.replicas=2"), want: "did you mean updater?"},
		{settings: set("imagePullSecrets[1].name=a"), want: "leaves a gap"},
		{settings: set("imagePullSecrets=a"), want: "must be a list"},
		{settings: set("updater.tolerations=[{"), want: "brackets do not match"},
		{settings: set("updater.extraArgs.x=\xff"), want: "not UTF-8"},
		{settings: unset("updater.replica"), want: "did you mean updater.replicas?"},
		{settings: unset("updater.replicas=2"), want: "write --unset updater.replicas"},
		{settings: unset("imagePullSecrets[0]"), want: "a list changes whole"},
		{settings: Settings{Files: []string{"absent.yaml"}}, want: "absent.yaml: "},
		{settings: Settings{Files: []string{"-"}}, stdin: "updater:\n  replica: 2\n", want: "stdin:2: "},
		{settings: Settings{Files: []string{"-"}}, stdin: clean, want: "use addonctl apply -f"},
	} {
		_, _, err := c.settings.Read(charts.VPA(), strings.NewReader(c.stdin))
		require.ErrorContains(t, err, c.want, "%+v", c.settings)
	}
}

func TestSetIsLaidOverFiles(t *testing.T) {
	patch, unset, err := Settings{
		Files: []string{"-"},
		Set:   []string{"updater.replicas=3"},
		Unset: []string{"image.tag,updater.podLabels.example.com/team", "webhook"},
	}.Read(charts.VPA(), strings.NewReader("USER-SUPPLIED VALUES:\nupdater: {replicas: 2, enabled: no}\nrecommender: null\n"))
	require.NoError(t, err)
	require.Equal(t, tree{"updater": tree{"replicas": 3.0, "enabled": false}}, patch)
	require.Equal(t, [][]string{{"image", "tag"}, {"updater", "podLabels", "example.com/team"}, {"webhook"}}, unset)
}

func TestAnyTextSurvivesSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("ab1.,=\\\"'{}[] \n#:$é"))).Draw(t, "text")
		patch, _, err := Settings{Set: []string{"updater.extraArgs.x=" + strings.ReplaceAll(text, ",", `\,`)}}.Read(charts.VPA(), nil)
		require.NoError(t, err)
		require.Equal(t, tree{"updater": tree{"extraArgs": tree{"x": text}}}, patch)
	})
}
