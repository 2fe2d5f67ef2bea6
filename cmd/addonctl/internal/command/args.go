package command

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"addonctl.dev/addonctl/cmd/addonctl/internal/input"
)

// atMost refuses surplus words.
func atMost(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > n {
			return fmt.Errorf("unexpected argument %.80q; the usage is %s", args[n], cmd.UseLine())
		}
		return nil
	}
}

// firstIsAddon wants the name of an add-on as the first word.
func (a *app) firstIsAddon(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("%s needs the name of an add-on, such as %s", cmd.Name(), strings.Join(a.catalog.Names(), " or "))
	}
	return a.allAreAddons(cmd, args[:1])
}

func (a *app) oneAddon(cmd *cobra.Command, args []string) error {
	return cobra.MatchAll(a.firstIsAddon, atMost(1))(cmd, args)
}

func (a *app) allAreAddons(_ *cobra.Command, args []string) error {
	for _, text := range args {
		if err := input.CheckName(a.catalog, text); err != nil {
			return err
		}
		a.named = append(a.named, addonName{text: text, origin: inCatalog})
	}
	return nil
}

// refuseEmpty catches a flag whose value was a shell variable that is not set. Ignoring it would do something else.
func refuseEmpty(flags *pflag.FlagSet, names ...string) error {
	for _, name := range names {
		if flag := flags.Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
			return usagef("--%s is empty; give it a value, or leave it out", name)
		}
	}
	return nil
}
