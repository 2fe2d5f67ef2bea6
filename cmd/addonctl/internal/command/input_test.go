package command

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/lifecycle/report"
)

func addonsNamed(names ...string) []v1alpha1.Addon {
	addons := make([]v1alpha1.Addon, len(names))
	for i, name := range names {
		addons[i].Name = name
	}
	return addons
}

const addonHead = "apiVersion: addonctl.dev/v1alpha1\nkind: Addon\nmetadata: {name: vpa}\n"

func TestPrintAddonPrintsOnlyWhatWasAskedFor(t *testing.T) {
	for line, want := range map[string]int{"enable vpa --print-addon": 1, "apply -f - --print-addon": 2} {
		s := newShell(t)
		s.stdin = addonHead + "---\n" + strings.Replace(addonHead, "vpa", "metrics-server", 1)
		s.answer = always(&report.Result{DryRun: true, Succeeded: true, Documents: addonsNamed("metrics-server", "vpa")}, nil)
		require.Equal(t, ExitOK, s.run(t.Context(), line))
		assert.Equal(t, want, strings.Count(s.stdout.String(), "kind: Addon"), line)
		assert.Contains(t, s.stdout.String(), "name: vpa", line)
	}
}

func TestAnInterruptEndsTheReadingOfInput(t *testing.T) {
	for _, line := range []string{"apply -f -", "enable vpa -f -", "doctor -f -"} {
		ctx, interrupt := context.WithCancel(t.Context())
		stdin, pipe := io.Pipe()
		go func() {
			_, _ = io.WriteString(pipe, addonHead) // It returns once the command has read it.
			interrupt()
		}()
		var stderr strings.Builder
		streams := Streams{In: stdin, Out: output.Stream{Writer: io.Discard}, Err: output.Stream{Writer: &stderr}}
		assert.Equal(t, ExitFailed, Run(ctx, strings.Fields("addonctl "+line), streams), line)
		assert.Equal(t, "error: interrupted; no cluster was changed\n", stderr.String(), line)
	}
}

func TestEndlessInputIsNotEchoed(t *testing.T) {
	long := strings.Repeat("k", 900_000)
	vpa := "apiVersion: autoscaling.k8s.io/v1\nkind: VerticalPodAutoscaler\nmetadata: {name: a}\n"
	for name, c := range map[string]struct{ line, stdin, want string }{
		"key":          {"apply -f -", addonHead + "spec:\n  values:\n    ? " + long + "\n    : 1\n", "unknown key"},
		"key of lines": {"enable vpa -f -", `{"` + strings.Repeat(`k\n`, 300_000) + `": 1}`, "unknown key"},
		"flag's name":  {"enable vpa --set updater.extraArgs.--" + long + "=1", "", "without the leading dashes"},
		"version":      {"enable vpa --version " + long, "", "--version"},
		"option":       {"enable vpa --" + long, "", "unknown flag"},
		"target":       {"doctor -f -", vpa + "spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: " + long + "}}", "TargetNotFound"},
	} {
		s := newShell(t)
		s.stdin = c.stdin
		s.run(t.Context(), c.line)
		printed := s.stdout.String() + s.stderr.String()
		require.Less(t, len(printed), 2000, name)
		assert.Contains(t, printed, c.want, name)
	}
}
