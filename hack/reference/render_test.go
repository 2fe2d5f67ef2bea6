package main

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEachLeafCommandGetsARowAndASection(t *testing.T) {
	answers := map[string]string{
		"--help": "Usage:\n  addonctl [command]\n\nExamples:\n  addonctl status\n\nInspect:\n  status   Show it\n  backup   Backups\n\n" +
			"Additional Commands:\n  help   Explain\n\nFlags:\n  -h, --help\n",
		"status --help":      "Show it\n\nUsage:\n  addonctl status\n\nGlobal Flags:\n  --context\n",
		"backup --help":      "Usage:\n  addonctl backup [command]\n\nAvailable Commands:\n  list   List them\n",
		"backup list --help": "List them\n",
		"options":            "  --server\n",
	}
	page, err := render(func(args ...string) (string, error) {
		if answer, known := answers[strings.Join(args, " ")]; known {
			return answer, nil
		}
		return "", errors.New("unknown command " + args[0])
	})
	require.NoError(t, err)
	require.Contains(t, page, "|---|---|\n| [`status`](#status) | Show it |\n| [`backup list`](#backup-list) | List them |\n\n## status")
	require.Contains(t, page, "  addonctl status\n```\n\n## backup list\n\n```text\nList them\n```\n\n## Connection flags")
}
