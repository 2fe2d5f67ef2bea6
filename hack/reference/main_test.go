package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/cmd/addonctl/help"
)

func TestEachLeafCommandGetsARowAndASection(t *testing.T) {
	page, err := render(help.Commands())
	require.NoError(t, err)
	for title, anchor := range map[string]string{"status": "status", "backup list": "backup-list"} {
		require.Contains(t, page, "\n| [`"+title+"`](#"+anchor+") | ")
		require.Contains(t, page, "\n## "+title+"\n")
	}
	for _, absent := range []string{"\n## backup\n", "\n## help\n", "\n## options\n", "SEE ALSO"} {
		require.NotContains(t, page, absent)
	}
	_, connectionFlags, _ := strings.Cut(page, "\n## Connection flags\n")
	require.Contains(t, connectionFlags, "--server")
	require.Equal(t, 1, strings.Count(page, "--kubeconfig FILE"))
}
