package command

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"addonctl.dev/addonctl/internal/suggest"
)

func init() { cobra.EnableCommandSorting = false }

// Root returns the tree of commands, without streams, for writing the reference.
func Root() *cobra.Command { return newApp("addonctl", Streams{}).rootCommand() }

func (a *app) rootCommand() *cobra.Command {
	root := parent("addonctl", "Turn Kubernetes add-ons on, prove that they work, and keep them working")
	root.Long = `addonctl turns Kubernetes add-ons on, proves that they work, and keeps them working.

Results go to stdout and progress to stderr. The exit status is 0 for done and working,
1 for failed, blocked or not working, and 2 for bad usage or input, with nothing changed.`
	root.Example = `  # Turn the Vertical Pod Autoscaler on, and wait until it is proven to work
  addonctl enable vpa

  # See whether it still works, and if not, why
  addonctl status`
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: a.program}
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		a.parsed = true
		if _, logs := cmd.Annotations[logsAnnotation]; !logs {
			silenceLibraries()
		}
	}
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	// A parent can be run only to refuse what it is given, so it gets no usage line of its own.
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), "{{if .Runnable}}", "{{if not .HasAvailableSubCommands}}", 1))
	root.SetFlagErrorFunc(explainFlagError)

	root.PersistentFlags().VarP(&a.format, "output", "o", "how to print the result: text, json or yaml")
	complete(root, "output", cobra.FixedCompletions([]string{"text", "json", "yaml"}, cobra.ShellCompDirectiveNoFileComp))
	a.connection.register(root)

	group(root, "Change", a.enableCommand(), a.updateCommand(), a.applyCommand(), a.disableCommand(), a.rollbackCommand())
	group(root, "Inspect", a.listCommand(), a.statusCommand(), a.doctorCommand(), a.historyCommand(), a.upgradeCommand(), a.validateCommand())
	group(root, "Right-size", a.rightsizeCommand())
	group(root, "Maintain", a.reconcileCommand(), a.pauseCommand(), a.resumeCommand(), a.backupCommand(), a.managerCommand())
	root.AddCommand(a.versionCommand(), a.connection.optionsCommand(), a.completionCommand())
	root.SetHelpCommand(helpCommand())
	a.finish(root)
	return root
}

func group(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// finish gives a command, and those below it, what all have in common.
func (a *app) finish(cmd *cobra.Command) {
	cmd.Example = strings.ReplaceAll(cmd.Example, "  addonctl ", "  "+a.program+" ")
	cmd.Flags().SortFlags = false
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	for _, child := range cmd.Commands() {
		a.finish(child)
	}
}

// parent is a command that only holds others. Cobra's own would answer a mistyped one with help and exit status 0.
func parent(name, short string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name,
		Short: short,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) > 0:
				return unknownCommand(cmd, args[0])
			case cmd.HasParent():
				return fmt.Errorf("%s needs a command: %s", name, strings.Join(commandNames(cmd), ", "))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(children...)
	return cmd
}

func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND]",
		Short: "Explain a command",
		ValidArgsFunction: func(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			topic, _, _ := cmd.Root().Find(args)
			return commandNames(topic), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			topic, rest, err := cmd.Root().Find(args)
			if err == nil && len(rest) > 0 && topic.HasSubCommands() {
				err = unknownCommand(topic, rest[0])
			}
			if err != nil {
				return badInput(err)
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	}
}

func commandNames(cmd *cobra.Command) []string {
	var names []string
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			names = append(names, child.Name())
		}
	}
	return names
}

// helmWords are what users of Helm and kubectl try first.
var helmWords = map[string]string{
	"install": "enable", "uninstall": "disable", "delete": "disable", "remove": "disable", "get": "status", "ls": "list", "set": "update",
}

func unknownCommand(cmd *cobra.Command, word string) error {
	if meant, known := helmWords[word]; known && !cmd.HasParent() {
		return fmt.Errorf("unknown command %.80q; did you mean %q?", word, meant)
	}
	return fmt.Errorf("unknown command %.80q; %s", word, suggest.Advice(word, commandNames(cmd), strconv.Quote))
}

func explainFlagError(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	name := unknown.GetSpecifiedName()
	switch words := cmd.Flags().Args(); {
	case cmd.HasSubCommands() && len(words) > 0:
		return unknownCommand(cmd, words[0])
	case name == "version" && !cmd.HasParent():
		return fmt.Errorf("%w; use %s version", err, cmd.CommandPath())
	case name == "namespace" || name == "n":
		return fmt.Errorf("%w; an add-on belongs to the whole cluster, and enable says in which namespace it runs", err)
	case name == "contexts" || name == "all-contexts":
		return fmt.Errorf("%w; this command works on one cluster at a time, so name it with --context", err)
	case unknown.GetSpecifiedShortnames() != "":
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if !f.Hidden {
			names = append(names, f.Name)
		}
	})
	if meant := suggest.Meant(name, names); meant != "" {
		return fmt.Errorf("%w; did you mean --%s?", err, meant)
	}
	return err
}
