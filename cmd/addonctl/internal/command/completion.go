package command

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/values"
)

func (a *app) completionCommand() *cobra.Command {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print the completion script for bash, zsh, fish or powershell",
		Long: `Print the completion script for bash, zsh, fish or powershell.

It completes commands, flags, contexts, and the built-in add-ons with their versions and keys.
It never asks a cluster. For "kubectl addon", put kubectl_complete-addon on your PATH.`,
		Example: `  # For this shell; add the line to ~/.bashrc to keep it
  source <(addonctl completion bash)

  addonctl completion fish > ~/.config/fish/completions/addonctl.fish`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || !slices.Contains(shells, args[0]) {
				return fmt.Errorf("completion needs one shell: %s", strings.Join(shells, ", "))
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(shells, cobra.ShellCompDirectiveNoFileComp),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch args[0] {
			case "bash":
				return cmd.Root().GenBashCompletionV2(a.Out, true)
			case "zsh":
				return cmd.Root().GenZshCompletion(a.Out)
			case "fish":
				return cmd.Root().GenFishCompletion(a.Out, true)
			}
			return cmd.Root().GenPowerShellCompletionWithDesc(a.Out)
		},
	}
}

func complete(cmd *cobra.Command, flag string, with cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, with)) // It fails only for a flag that does not exist.
}

var completeDocuments = cobra.FixedCompletions([]string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt)

func (a *app) completeAddons(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	for _, definition := range a.catalog {
		if strings.HasPrefix(definition.Name, typed) && !slices.Contains(args, definition.Name) {
			names = append(names, cobra.CompletionWithDesc(definition.Name, definition.Summary))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeOneAddon(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return a.completeAddons(cmd, args, typed)
}

func (a *app) completeVersions(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	versions := []string{addon.AutoVersion}
	if len(args) > 0 && a.catalog.Find(args[0]) != nil {
		for _, version := range a.catalog.Find(args[0]).Versions {
			versions = append(versions, version.Number)
		}
	}
	return versions, cobra.ShellCompDirectiveNoFileComp
}

func (c *connection) completeContexts(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	raw, err := c.kubeconfig()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	earlier := typed[:strings.LastIndex(typed, ",")+1]
	var names []string
	for _, name := range contextNames(raw) {
		if strings.HasPrefix(earlier+name, typed) {
			names = append(names, earlier+name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// chartFinder returns the chart that a command's words are about, or nil.
type chartFinder func(args []string) fs.FS

func (a *app) chartOfArgument(args []string) fs.FS {
	if len(args) == 0 || a.catalog.Find(args[0]) == nil {
		return nil
	}
	return a.catalog.Find(args[0]).Chart
}

// completeKeys offers one level of keys at a time, and after "=" the choices of the value.
func completeKeys(find chartFinder, withValue bool) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		chart := find(args)
		if chart == nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		root, err := values.LoadSchema(chart)
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		if key, _, hasValue := strings.Cut(typed, "="); hasValue {
			return choicesAt(root, key, typed), cobra.ShellCompDirectiveNoFileComp
		}
		return keysBelow(root, typed, withValue), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
}

// schemaAt returns nil where there is no such key.
func schemaAt(root *values.Schema, dotted string) *values.Schema {
	schema, _ := root.At(strings.FieldsFunc(dotted, func(r rune) bool { return r == '.' }))
	return schema
}

func choicesAt(root *values.Schema, key, typed string) (offers []string) {
	if schema := schemaAt(root, key); schema != nil {
		for _, choice := range schema.Choices() {
			if offer := key + "=" + choice; strings.HasPrefix(offer, typed) {
				offers = append(offers, offer)
			}
		}
	}
	return offers
}

func keysBelow(root *values.Schema, typed string, withValue bool) (offers []string) {
	above := typed[:strings.LastIndex(typed, ".")+1]
	parent := schemaAt(root, above)
	if parent == nil {
		return nil
	}
	for _, name := range parent.Keys() {
		offer, child := above+name, schemaAt(parent, name)
		if child.Allows(values.Object) {
			offer += "."
		} else if withValue {
			offer += "="
		}
		if strings.HasPrefix(offer, typed) {
			offers = append(offers, cobra.CompletionWithDesc(offer, child.Description()))
		}
	}
	return offers
}
