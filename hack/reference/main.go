// Command reference writes docs/cli.md from the program's commands. Run it from the root.
package main

import (
	_ "embed"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"addonctl.dev/addonctl/cmd/addonctl/help"
)

//go:embed introduction.md
var introduction string

func main() {
	page, err := render(help.Commands())
	if err == nil {
		err = os.WriteFile("docs/cli.md", []byte(page), 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "reference:", err)
		os.Exit(1)
	}
}

func render(root *cobra.Command) (string, error) {
	var contents, sections strings.Builder
	for _, command := range leaves(root) {
		var markdown strings.Builder
		if err := doc.GenMarkdown(command, &markdown); err != nil {
			return "", err
		}
		title := strings.TrimPrefix(command.CommandPath(), "addonctl ")
		fmt.Fprintf(&contents, "| [`%s`](#%s) | %s |\n", title, strings.ReplaceAll(title, " ", "-"), command.Short)
		// The page lists the connection flags once, at its end.
		own, _, _ := strings.Cut(markdown.String(), "### Options inherited")
		if command.Long != "" {
			// The long text starts with the summary.
			own = strings.Replace(own, command.Short+"\n\n### Synopsis\n\n", "", 1)
		}
		sections.WriteString(strings.Replace(own, "## addonctl ", "## ", 1))
	}
	sections.WriteString("## Connection flags\n\n```\n")
	root.SetOut(&sections)
	root.SetArgs([]string{"options"})
	err := root.Execute()
	return introduction + contents.String() + "\n" + sections.String() + "```\n", err
}

// leaves returns the commands that hold no others.
func leaves(parent *cobra.Command) []*cobra.Command {
	var found []*cobra.Command
	for _, command := range parent.Commands() {
		switch {
		case !command.IsAvailableCommand() || command.Name() == "options":
		case command.HasSubCommands():
			found = append(found, leaves(command)...)
		default:
			found = append(found, command)
		}
	}
	return found
}
