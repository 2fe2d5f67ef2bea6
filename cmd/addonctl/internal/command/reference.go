package command

import "github.com/spf13/cobra"

// Root returns the tree of commands, without streams, for writing the reference.
func Root() *cobra.Command { return newApp("addonctl", Streams{}).rootCommand() }
