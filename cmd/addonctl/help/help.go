// Package help gives addonctl's commands to hack/reference, which may not import an internal package of the program.
package help

import (
	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/cmd/addonctl/internal/command"
)

// Commands returns the root of all commands.
func Commands() *cobra.Command { return command.Root() }
