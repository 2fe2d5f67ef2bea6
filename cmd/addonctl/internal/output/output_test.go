package output

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/report"
)

func render(t require.TestingT, stream Stream, build func(*Text)) string {
	var out strings.Builder
	stream.Writer = &out
	text := NewText(stream, Invocation{})
	build(text)
	require.NoError(t, text.Flush())
	return out.String()
}

var awkwardText = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{
		"\x1b[2J", "\r", "\n", "\t", "\a", "\x00", "\x7f", "\u009b", "\u0085", "\u202e", "\u2028", "\uffff",
		"é", "a", " ", `"`, ": ", "#", "Off", "1.60",
	}
	return strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
})

func requireHarmless(t require.TestingT, text string) {
	require.True(t, utf8.ValidString(text))
	require.Equal(t, -1, strings.IndexFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }), "%q", text)
}

func TestClusterTextCannotSteerATerminal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := awkwardText.Draw(t, "text") + "\x9b"
		object := addon.ObjectRef{Kind: s, Name: s}
		step := report.Step{Addon: s, Action: report.Action(s), Object: object, Reason: s, Diff: s}
		addons := []report.Addon{{
			Name: s, Version: s, Values: map[string]any{s: s}, Components: []report.Component{{Name: s, Image: s}},
			Findings: []addon.Finding{{Code: addon.Code(s), Object: object, Message: s, Remedy: s, Detail: s}},
			Skipped:  []addon.Skipped{{Why: s}},
		}}
		requireHarmless(t, render(t, Stream{Width: 40}, func(text *Text) {
			text.Result(&report.Result{Steps: []report.Step{step}, Addons: addons, DryRun: true})
			text.Status(&report.Status{KubernetesVersion: s, Manager: report.Manager{Unknown: s}, Addons: addons}, true)
			text.History(&History{Revisions: []report.Revision{{By: s}}})
			text.Backup(&Backup{Backup: report.Backup{Reason: s}, Objects: []map[string]any{{"data": s}}})
			text.Failure(errors.New(s))
		}))
		var out strings.Builder
		progress := StartProgress(Stream{Writer: &out}, nil)
		progress.Report(s, report.Progress{Addon: s, Step: &step})
		progress.Report(s, report.Progress{Addon: s, Waiting: s})
		progress.Finished(s, false)
		progress.Stop()
		requireHarmless(t, out.String())
	})
}

func TestTextSurvivesJSONAndYAML(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		format := rapid.SampledFrom([]Format{JSON, YAML}).Draw(t, "format")
		want := addon.Finding{Message: awkwardText.Draw(t, "text")}
		var out strings.Builder
		require.NoError(t, format.Encode(&out, &want))
		requireHarmless(t, out.String())
		var got addon.Finding
		require.NoError(t, yaml.Unmarshal([]byte(out.String()), &got))
		require.Equal(t, want, got)
	})
}

func TestAFailureKeepsTheFindingsOfItsResult(t *testing.T) {
	var out strings.Builder
	result := &addon.Report{Findings: []addon.Finding{{Code: "Own"}}}
	require.NoError(t, EncodeFailure(&out, JSON, result, &report.FindingError{Finding: addon.Finding{Code: "Cause"}}))
	require.Regexp(t, `(?s)"Cause".*"Own".*"skipped": \[\]`, out.String())
}

func TestPrintedCommandsReachTheSameCluster(t *testing.T) {
	invocation := Invocation{Program: "kubectl addon", Context: "my prod"}
	for text, want := range map[string]string{
		"run addonctl enable vpa":            "run kubectl addon --context 'my prod' enable vpa",
		"kubectl -n shop get pods":           "kubectl --context 'my prod' -n shop get pods",
		"helm uninstall old":                 "helm --kube-context 'my prod' uninstall old",
		"the addonctl manager is too old":    "the addonctl manager is too old",
		"addonctl enabled it, kubectl edits": "addonctl enabled it, kubectl edits",
	} {
		require.Equal(t, want, invocation.adapt(text))
	}
	require.Equal(t, "kubectl --kubeconfig 'a b' get pods", Invocation{Kubeconfig: "a b"}.adapt("kubectl get pods"))
}

func TestProseIsWrappedAndCommandsAreNot(t *testing.T) {
	long := strings.TrimSpace(strings.Repeat("word ", 10))
	command := "addonctl enable " + long
	require.Equal(t, "\x1b[31merror:\x1b[0m \x1b[1mX\x1b[0m\n  word word word word word word\n  word word word word\n"+
		"  \x1b[32mfix:\x1b[0m "+command+"\n",
		render(t, Stream{Width: 34, Color: true}, func(text *Text) {
			text.Findings([]addon.Finding{{Code: "X", Severity: addon.Error, Message: long, Remedy: command}})
		}))
}

func threeOf(action report.Action) []report.Step {
	var steps []report.Step
	for _, name := range []string{"a", "b", "c"} {
		steps = append(steps, report.Step{Addon: "vpa", Action: action, Object: addon.ObjectRef{Kind: "Role", Name: name}, Reason: "why"})
	}
	return steps
}

// screen plays the few escape sequences that progress uses, and returns the lines that remain.
func screen(t *testing.T, written string) []string {
	t.Helper()
	var lines []string
	erase := regexp.MustCompile(`^\r\x1b\[(\d+)A\x1b\[J`)
	written = strings.NewReplacer("\x1b[?7l", "", "\x1b[?7h", "").Replace(written)
	for written != "" {
		if match := erase.FindStringSubmatch(written); match != nil {
			rows, err := strconv.Atoi(match[1])
			require.NoError(t, err)
			lines, written = lines[:len(lines)-rows], written[len(match[0]):]
			continue
		}
		var line string
		line, written, _ = strings.Cut(written, "\n")
		lines = append(lines, line)
	}
	return lines
}

func TestATerminalFoldsRoutineStepsAndForgetsWaits(t *testing.T) {
	var out strings.Builder
	progress := StartProgress(Stream{Writer: &out, Terminal: true}, []string{"vpa"})
	steps := append(threeOf(report.Create), threeOf(report.Delete)...)
	for _, step := range steps {
		progress.Report("", report.Progress{Addon: "vpa", Step: &step})
		progress.Report("", report.Progress{Addon: "vpa", Waiting: "the webhook"})
	}
	progress.Stop()
	require.Contains(t, out.String(), "the webhook")
	require.Equal(t, []string{
		"vpa  create    Role a and 2 more: why",
		"vpa  delete    Role a: why", "vpa  delete    Role b: why", "vpa  delete    Role c: why", "",
	}, screen(t, out.String()))

	require.Empty(t, render(t, Stream{}, func(text *Text) {
		text.Shown = progress.Shown
		text.Result(&report.Result{Steps: steps, Succeeded: true})
	}), "steps that progress has shown are not repeated")
}

func TestAPlanIsNeverFolded(t *testing.T) {
	plan := render(t, Stream{Terminal: true}, func(text *Text) { text.Result(&report.Result{Steps: threeOf(report.Create), DryRun: true}) })
	require.Equal(t, 3, strings.Count(plan, "create"))
}
