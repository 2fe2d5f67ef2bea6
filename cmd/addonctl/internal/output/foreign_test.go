package output

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/report"
)

// everywhere renders a text in each place where a cluster's or a user's text can stand.
func everywhere(t *testing.T, stream Stream, text string) string {
	object := addon.ObjectRef{Kind: "Pod", Name: text}
	finding := addon.Finding{Code: "X", Severity: addon.Error, Object: object, Message: text, Detail: text, Remedy: "see " + text}
	return render(t, stream, func(out *Text) {
		out.Result(&report.Result{
			DryRun: true,
			Steps:  []report.Step{{Action: report.Create, Object: object, Reason: text, Diff: " " + text[:min(len(text), 100)]}},
			Addons: []report.Addon{{Name: "vpa", Version: text, Findings: []addon.Finding{finding}, Skipped: []addon.Skipped{{Why: text}}}},
		})
		out.Failure(errors.New("bad " + text))
	})
}

func TestForeignTextCannotForgeALine(t *testing.T) {
	for _, before := range []string{"", "a\n", "a\r\n  ", "a\n\t", "a\n\u00a0\u200b", "a\r", "a\u2028", strings.Repeat("a", 37) + " "} {
		for _, label := range []string{"fix", "FIX", "error", "warning"} {
			for _, stream := range []Stream{{}, {Width: 40}} {
				assert.NotRegexp(t, `(?m)^[\s\x{a0}\x{200b}]*`+label+`: forged`, everywhere(t, stream, before+label+": forged"))
			}
		}
	}
}

func TestANameInACommandStaysOnItsLine(t *testing.T) {
	remedy := "kubectl edit " + shell.Quote("it's\nrm -r x\n")
	printed := render(t, Stream{}, func(out *Text) { out.Findings([]addon.Finding{{Code: "X", Severity: addon.Error, Remedy: remedy}}) })
	assert.Equal(t, "error: X\n"+`  fix: kubectl edit $'it\047s\nrm -r x\n'`+"\n", printed)
}

func TestEndlessTextIsShortened(t *testing.T) {
	for _, piece := range []string{"k", "é", "k ", "k\n"} {
		text := strings.Repeat(piece, 400_000)
		printed := everywhere(t, Stream{Width: 80}, text)
		require.Less(t, len(printed), 20_000, "%q", piece)
		requireHarmless(t, printed)

		var encoded strings.Builder
		result := &addon.Report{Findings: []addon.Finding{{Message: text}}}
		require.NoError(t, EncodeFailure(&encoded, JSON, result, errors.New(text)))
		require.Less(t, encoded.Len(), 5000, "%q", piece)
	}
}
