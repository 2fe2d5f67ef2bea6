package document

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Allocations stand for time here, since they do not depend on the machine's load.
func TestEmptyDocumentsCostLittle(t *testing.T) {
	const count = 10_000
	text := strings.Repeat("---\n", count) + "a: 1\n"
	allocations := testing.AllocsPerRun(1, func() {
		documents, err := readAll(text, AddonLimits)
		require.NoError(t, err)
		require.Equal(t, count+1, documents[0].Line)
	})
	require.Less(t, allocations, 8.0*count)
}
