package command

import (
	"context"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/lifecycle"
)

type tree = map[string]any

const (
	vpaDocument = "apiVersion: addonctl.dev/v1alpha1\nkind: Addon\nmetadata: {name: vpa}\n"
	vpaOff      = vpaDocument + "spec: {enabled: false}"
)

func TestWhatEachCommandAsksFor(t *testing.T) {
	usual := runOptions{Timeout: 5 * time.Minute}
	apply := func(change lifecycle.Change) call {
		change.Name = "vpa"
		return call{"dev", "Apply", []any{[]lifecycle.Change{change}, usual}}
	}
	two := tree{"updater": tree{"replicas": 2.0}}
	for _, c := range []struct {
		line, stdin string
		want        call
	}{
		{line: "enable vpa", want: apply(lifecycle.Change{Enabled: new(true), Values: tree{}})},
		{line: "enable vpa -n tools --take-over --version ~1.6 --set updater.replicas=2",
			want: apply(lifecycle.Change{Enabled: new(true), Namespace: "tools", TakeOver: true, Version: "~1.6", Values: two})},
		{line: "update vpa --values - --unset image.tag", stdin: "updater: {replicas: 2}",
			want: apply(lifecycle.Change{Values: two, Unset: [][]string{{"image", "tag"}}})},
		{line: "apply -f -", stdin: vpaDocument + "spec: {values: {updater: {replicas: 2}}}", want: apply(lifecycle.Change{Values: two})},
		{line: "apply -f - --yes", stdin: vpaOff, want: apply(lifecycle.Change{Enabled: new(false)})},
		{line: "apply -f - --force", stdin: vpaOff, want: apply(lifecycle.Change{Enabled: new(false), Force: true})},
		{line: "disable vpa", want: apply(lifecycle.Change{Enabled: new(false)})},
		{line: "disable vpa --purge --yes", want: apply(lifecycle.Change{Enabled: new(false), Purge: true})},
		{line: "disable vpa --force", want: apply(lifecycle.Change{Enabled: new(false), Force: true})},
		{line: "reconcile", want: call{"dev", "Reconcile", []any{[]string(nil), usual}}},
		{line: "--context prod-2 reconcile vpa vpa --retry --dry-run --no-wait --timeout 9s",
			want: call{"prod-2", "Reconcile", []any{
				[]string{"vpa"}, runOptions{Retry: true, DryRun: true, NoWait: true, Timeout: 9 * time.Second},
			}}},
		{line: "rollback vpa", want: call{"dev", "Rollback", []any{"vpa", 0, usual}}},
		{line: "rollback vpa 3", want: call{"dev", "Rollback", []any{"vpa", 3, usual}}},
		{line: "rollback reloader --force", want: call{"dev", "Rollback", []any{"reloader", 0, runOptions{Force: true, Timeout: usual.Timeout}}}},
		{line: "pause keda-upstream", want: call{"dev", "Pause", []any{"keda-upstream", false, usual}}},
		{line: "enable reloader --take-over -n tools --no-wait", want: call{"dev", "Apply", []any{
			[]lifecycle.Change{{Name: "reloader", Enabled: new(true), Namespace: "tools", TakeOver: true, Values: tree{}}},
			runOptions{NoWait: true, Timeout: usual.Timeout},
		}}},
		{line: "pause vpa --evictions", want: call{"dev", "Pause", []any{"vpa", true, usual}}},
		{line: "resume vpa --contexts prod-1", want: call{"prod-1", "Resume", []any{"vpa", usual}}},
		{line: "resume vpa --server https://other.invalid", want: call{"other", "Resume", []any{"vpa", usual}}},
		{line: "backup restore b1 --overwrite", want: call{"dev", "RestoreBackup", []any{"b1", true, usual}}},
		{line: "manager install --image example.com/addonctl:1 -n tools --set replicas=1", want: call{"dev", "InstallManager",
			[]any{lifecycle.ManagerInstall{Image: "example.com/addonctl:1", Namespace: "tools", Values: tree{"replicas": 1.0}}, usual}}},
		{line: "manager uninstall", want: call{"dev", "UninstallManager", []any{usual}}},
	} {
		t.Run(c.line, func(t *testing.T) {
			s := newShell(t)
			s.stdin = c.stdin
			require.Equal(t, ExitOK, s.run(t.Context(), c.line), s.stderr.String())
			require.Equal(t, []call{c.want}, s.calls)
		})
	}
}

func TestBadUsageIsRefusedBeforeTheKubeconfigIsRead(t *testing.T) {
	for line, want := range map[string]string{
		"enabel vpa --set a=b":   `did you mean "enable"?`,
		"install vpa":            `did you mean "enable"?`,
		"backup lst":             `did you mean "list"?`,
		"help nothing":           "unknown command",
		"manager":                "run, install, manifests, uninstall",
		"enable":                 "metrics-server or vpa",
		"enable vap":             `did you mean "vpa"?`,
		"enable vpa extra":       `unexpected argument "extra"`,
		"enable vpa --dryrun":    "did you mean --dry-run?",
		"enable vpa --version 9": "no version of vpa",
		"enable vpa --version=":  "--version is empty",
		"enable vpa --context=":  "--context is empty",
		"enable vpa -n Bad":      "not a namespace's name",
		"enable vpa --set updater.replica=2 -o json":    "did you mean updater.replicas?",
		"enable vpa --take-over --no-wait":              "cannot go with --no-wait",
		"enable vpa --timeout 0":                        "above zero",
		"enable vpa --timeout 30":                       "with its unit",
		"enable vpa -o xml":                             "text, json and yaml",
		"enable vpa --print-addon -o json":              "prints YAML",
		"enable vpa --print-addon --all-contexts":       "for one cluster",
		"enable vpa --waves 1":                          "no clusters are named",
		"enable vpa --contexts=":                        "no clusters are named",
		"enable vpa --all-contexts --waves 0":           "write waves like",
		"enable vpa --all-contexts --waves=":            "write waves like",
		"enable vpa --all-contexts --waves 1 --no-wait": "cannot go with --no-wait",
		"enable vpa --all-contexts --contexts a":        "keep one",
		"enable vpa --all-contexts --parallel 0":        "1 or more",
		"enable vpa --all-contexts --token t":           "--token is for one cluster",
		"enable VPA":                                    `did you mean "vpa"?`,
		"enable my_chart":                               "cannot name an add-on",
		"enable vap --take-over -o json":                `did you mean "vpa"?`,
		"enable vap --print-addon":                      `did you mean "vpa"?`,
		"status metrics --watch":                        `did you mean "metrics-server"?`,
		"enable vpa --chart .":                          "has its own chart",
		"enable web --chart=":                           "--chart is empty",
		"enable web --chart absent":                     "no such folder",
		"enable web --chart . --keyring k":              "--keyring needs --verify",
		"enable web --repo https://a.invalid":           "--repo needs --chart",
		"update web --plain-http":                       "--plain-http needs --chart",
		"update web --version next":                     "not a version",
		"update web --set a":                            "write KEY=VALUE",
		"update vpa":                                    "nothing to update",
		"update vpa -n tools":                           "enable says in which namespace",
		"apply":                                         "needs input",
		"apply -f absent.yaml":                          "absent.yaml",
		"disable vpa --purge":                           "add --yes",
		"rollback vpa 0":                                "not a revision",
		"rollback vpa --all-contexts":                   "one cluster at a time",
		"status vap":                                    `did you mean "vpa"?`,
		"status --watch --all-contexts":                 "follows one cluster",
		"backup show":                                   "backup list",
		"upgrade check":                                 "--to 1.34",
		"upgrade check --to next":                       "not a Kubernetes version",
		"manager install --image=":                      "--image",
		"manager install --push addonctl":               "write a registry and a repository",
		"manager install --push a.b/c --image a.b/c:1":  "give one of them",
		"manager install --push a.b/c --binary app.go":  "is not an addonctl program",
		"manager install --binary app.go":               "need --push",
		"list --registry mirror.example.com":            "needs --images",
		"list --images --registry https://example.com":  "such as mirror.example.com",
		"manager install --image a//b":                  "not the reference of an image",
		"manager run --fleet-namespace a":               "needs --fleet",
		"manager run --health-address 8081":             "HOST:PORT",
		"completion csh":                                "bash, zsh",
	} {
		t.Run(line, func(t *testing.T) {
			s := newShell(t)
			useKubeconfig(t, "not: [a kubeconfig")
			require.Equal(t, ExitUsage, s.run(t.Context(), line))
			require.Contains(t, s.stderr.String(), want)
			require.Empty(t, s.stdout.String())
			require.Empty(t, s.calls)
		})
	}
}

func TestWithNoClusterNothingIsDialled(t *testing.T) {
	for _, c := range []struct {
		kubeconfig, line, want string
		status                 int
	}{
		{"", "status", "no kubeconfig names a cluster", ExitFailed},
		{"", "enable vpa --request-timeout 5s", "no kubeconfig names a cluster", ExitFailed},
		{"", "manager run", "no kubeconfig names a cluster", ExitFailed},
		{"", "list", "metrics-server", ExitOK},
		{"", "list --images", "registry.k8s.io/autoscaling/vpa-updater:1.5.1\n", ExitOK},
		{"", "status --all-contexts", "has no contexts", ExitUsage},
		{"contexts: [{name: a, context: {cluster: gone}}]", "status", "pass --context with one of a", ExitFailed},
		{"contexts: [{name: a, context: {cluster: gone}}]", "status --context a", `no server for the context "a"`, ExitFailed},
		{"contexts: [{name: a, context: {cluster: gone}}]", "status --contexts a", `no server for the context "a"`, ExitFailed},
		{"contexts: [{name: prod, context: {}}]", "status --context prd", `did you mean "prod"?`, ExitUsage},
		{"not: [a kubeconfig", "status", "cannot read the kubeconfig", ExitUsage},
	} {
		s := newShell(t)
		useKubeconfig(t, c.kubeconfig)
		require.Equal(t, c.status, s.run(t.Context(), c.line), "%s\n%s", c.line, s.stderr.String())
		require.Contains(t, s.stdout.String()+s.stderr.String(), c.want, c.line)
		require.Empty(t, s.calls, c.line)
	}
}

func TestManagerLogsJSONAndServesNothingUnasked(t *testing.T) {
	s := newShell(t)
	require.Equal(t, ExitOK, s.run(t.Context(), "manager run --fleet=true --fleet-namespace=clusters --v=1"))
	require.Contains(t, s.stderr.String(), `"msg":"started","fleet":true,"namespace":"clusters","metrics":"","health":""}`)
}

func TestCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"enable v":                                "vpa\n",
		"status vpa m":                            "metrics-server\n",
		"enable vpa --version a":                  "auto\n1.5.1\n",
		"update vpa --set upd":                    "updater.\n",
		"update vpa --set updater.rep":            "updater.replicas=\n",
		"update vpa --unset updater.rep":          "updater.replicas\n",
		"update vpa --set webhook.failurePolicy=": "webhook.failurePolicy=Ignore\nwebhook.failurePolicy=Fail\n",
		"manager install --set fleet.e":           "fleet.enabled=\n",
		"status --contexts prod-1,d":              "prod-1,dev\n",
		"enable vap --set a.b":                    ":4\n",
	} {
		s := newShell(t)
		require.Equal(t, ExitOK, s.run(t.Context(), cobra.ShellCompNoDescRequestCmd+" "+line))
		require.True(t, strings.HasPrefix(s.stdout.String(), want), "%s gave %q", line, s.stdout.String())
	}
}

func TestEveryExampleParses(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop() // An example may watch.
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		for line := range strings.Lines(cmd.Example) {
			_, example, found := strings.Cut(strings.NewReplacer("'", "", ")", "").Replace(line), "addonctl ")
			example, _, _ = strings.Cut(example, " > ")
			if found {
				s := newShell(t)
				s.answer, s.stdin = always(nil, unreachable), vpaDocument
				if s.run(stopped, example) == ExitUsage {
					// The files and contexts of an example need not exist, and this test is no program to push.
					require.Regexp(t, "no such f(ile|older)|has no context|is not an addonctl program|no terminal", s.stderr.String(), example)
				}
			}
		}
		for _, child := range cmd.Commands() {
			visit(child)
		}
	}
	visit(newApp("addonctl", Streams{}).rootCommand())
}

func TestChooseVersion(t *testing.T) {
	for _, c := range []struct{ linked, module, want string }{
		{"v2.0.0", "v1.0.0", "2.0.0"},
		{"", "v1.2.3", "1.2.3"},
		{"", "v1.2.3-rc.1", "1.2.3-rc.1"},
		{"", "(devel)", "0.1.0"},
		{"", "v0.0.0-20260102030405-0123456789ab", "0.1.0"},
	} {
		require.Equal(t, c.want, ChooseVersion(c.linked, &debug.BuildInfo{Main: debug.Module{Version: c.module}}, "0.1.0"))
	}
}
