package command

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
)

func TestHelpFitsATerminal(t *testing.T) {
	const width = 80
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		var printed strings.Builder
		stream := output.Stream{Writer: &printed, Width: width}
		require.Zero(t, Run(t.Context(), strings.Fields(cmd.CommandPath()+" --help"), Streams{Out: stream, Err: stream}))
		for line := range strings.SplitSeq(printed.String(), "\n") {
			if !strings.Contains(cmd.Example, line) && !strings.HasPrefix(line, "  addonctl ") {
				assert.LessOrEqual(t, len([]rune(line)), width, "%s: %s", cmd.CommandPath(), line)
			}
		}
		for _, child := range cmd.Commands() {
			check(child)
		}
	}
	check(Root())
}
