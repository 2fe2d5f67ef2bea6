package command

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
)

const narrowestHelp = 60

// fitHelp wraps the help of every command to a terminal. Examples stay whole, so that they can be copied.
func fitHelp(root *cobra.Command, width int) {
	if width < narrowestHelp {
		return
	}
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages", fmt.Sprintf(".FlagUsagesWrapped %d", width)))
	var fit func(*cobra.Command)
	fit = func(cmd *cobra.Command) {
		if cmd.Long == "" {
			cmd.Long = cmd.Short
		}
		cmd.Long = reflow(cmd.Long, width)
		// A list of commands indents the name by two columns, and leaves one after it.
		indent := cmd.NamePadding() + 3
		cmd.Short = strings.Join(output.Wrap(cmd.Short, width-indent), "\n"+strings.Repeat(" ", indent))
		for _, child := range cmd.Commands() {
			fit(child)
		}
	}
	fit(root)
}

// reflow wraps each paragraph again, except one with an indented line, which is a list or a command.
func reflow(text string, width int) string {
	paragraphs := strings.Split(text, "\n\n")
	for i, paragraph := range paragraphs {
		if !strings.Contains("\n"+paragraph, "\n ") {
			paragraphs[i] = strings.Join(output.Wrap(strings.ReplaceAll(paragraph, "\n", " "), min(width, 100)), "\n")
		}
	}
	return strings.Join(paragraphs, "\n\n")
}
