package command

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/report"
)

var damagedBackup = report.Backup{ID: "vpa-3c4d", Addon: "vpa", Time: noon, Damage: &addon.Finding{
	Code: addon.BackupDamaged, Severity: addon.Error, Object: addon.ObjectRef{Kind: "Backup", Name: "vpa-3c4d"},
	Message: "its Secret is missing", Remedy: "addonctl backup delete vpa-3c4d --yes",
}}

func TestBackupDeleteNeedsConfirmationUnlessItIsADryRun(t *testing.T) {
	s := newShell(t)
	for line, want := range map[string]string{"backup delete b1": "add --yes", "backup delete --yes": "backup list"} {
		require.Equal(t, ExitUsage, s.run(t.Context(), line))
		require.Contains(t, s.stderr.String(), want)
	}
	require.Equal(t, ExitOK, s.run(t.Context(), "backup delete b1 --dry-run"))
	require.Equal(t, ExitOK, s.run(t.Context(), "backup delete b1 -y"))
	require.Equal(t, []call{
		{"dev", "DeleteBackup", []any{"b1", runOptions{DryRun: true, Timeout: 5 * time.Minute}}},
		{"dev", "DeleteBackup", []any{"b1", runOptions{Timeout: 5 * time.Minute}}},
	}, s.calls)
}

func TestBackupDeleteIsCompletedWithoutACluster(t *testing.T) {
	for line, want := range map[string]string{"__complete backup del": "delete\t", "__complete backup delete b1 --y": "--yes\t"} {
		s := newShell(t)
		require.Equal(t, ExitOK, s.run(t.Context(), line))
		require.Contains(t, s.stdout.String(), want)
		require.Empty(t, s.calls)
	}
}

func TestTheCureOfADamagedBackupNamesTheContext(t *testing.T) {
	s := newShell(t)
	s.answer = always([]report.Backup{damagedBackup}, nil)
	require.Equal(t, ExitOK, s.run(t.Context(), "backup list --context prod-1"))
	require.Regexp(t, `fix: addonctl .*--context prod-1`, s.stdout.String())
}
