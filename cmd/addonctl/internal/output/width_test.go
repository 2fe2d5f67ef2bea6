package output

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/report"
)

var sentence = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.StringMatching(`[a-z]{1,14}`), 1, 60).Draw(t, "words"), " ")
})

func requireWithin(t require.TestingT, columns int, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		require.LessOrEqual(t, width(line), columns, "%s", text)
	}
}

func TestEveryViewFitsATerminalAndLosesNoWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, columns := sentence.Draw(t, "text"), rapid.IntRange(80, 120).Draw(t, "columns")
		object := addon.ObjectRef{Kind: "Deployment", Namespace: "kube-system", Name: "vpa-admission-controller"}
		addons := []report.Addon{{
			Name: "metrics-server", Namespace: "kube-system", Values: map[string]any{"key": s}, Proofs: []report.Proof{{Name: s}},
			Findings: []addon.Finding{{Code: addon.Drifted, Object: object, Message: s, Remedy: s + ": addonctl reconcile vpa"}},
			Skipped:  []addon.Skipped{{Code: addon.CrashLoop, Why: s}},
		}}
		steps := []report.Step{{Addon: "vpa", Action: report.Repair, Object: object, Reason: s}}
		for name, build := range map[string]func(*Text){
			"result":  func(x *Text) { x.Result(&report.Result{Steps: steps, Addons: addons, Manager: &report.Manager{}}) },
			"status":  func(x *Text) { x.Status(&report.Status{Manager: report.Manager{Unknown: s}, Addons: addons}, true) },
			"history": func(x *Text) { x.History(&History{Revisions: []report.Revision{{Time: time.Now(), By: s, Reason: s}}}) },
			"backups": func(x *Text) {
				x.Backups(&Backups{Backups: []report.Backup{{ID: "vpa-1", Time: time.Now(), Reason: s}}})
			},
			"list":  func(x *Text) { x.Catalog(&Catalog{Addons: []report.Offer{{Name: "vpa", Summary: s}}}) },
			"error": func(x *Text) { x.Failure(errors.New(s)) },
		} {
			fitted := render(t, Stream{Terminal: true, Width: columns}, build)
			requireWithin(t, columns, fitted)
			require.Contains(t, strings.Join(strings.Fields(fitted), " "), s, name)
		}
	})
}

func TestOnlyHistoryIsFoldedInAPipe(t *testing.T) {
	long := strings.Repeat("word ", 60)
	requireWithin(t, 120, render(t, Stream{}, func(x *Text) { x.History(&History{Revisions: []report.Revision{{Reason: long}}}) }))
	table := render(t, Stream{}, func(x *Text) { x.Table([]string{"A", "B"}, [][]string{{"a", long}}) })
	require.Equal(t, 2, strings.Count(table, "\n"))
}

func TestWhatIsCopiedIsNeverBroken(t *testing.T) {
	for _, command := range []string{
		"kubectl patch deployment web -n shop --type merge -p '{\"spec\": {\"replicas\": 2}}'",
		"gcloud container clusters update CLUSTER --no-enable-vertical-pod-autoscaling",
		"{target: {kind: Deployment, name: vpa-recommender}, paths: [/spec/replicas]}",
	} {
		require.Contains(t, render(t, Stream{Width: 50}, func(x *Text) { x.Error("to cure this, run: " + command) }), command+"\n")
	}
}

func TestTheLastWordsOfAResult(t *testing.T) {
	last := func(result report.Result) string { return render(t, Stream{}, func(x *Text) { x.Result(&result) }) }
	require.Equal(t, "Failed.\n", last(report.Result{}))
	require.Contains(t, last(report.Result{Addons: []report.Addon{{Phase: v1alpha1.PhaseBlocked}}}), "Blocked. Nothing was changed.")
	require.Equal(t, 1, strings.Count(last(report.Result{Backups: []string{"a", "b", "c"}, Succeeded: true}), "Saved"))
}
