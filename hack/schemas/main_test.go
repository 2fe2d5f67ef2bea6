package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSchemasAreUpToDate(t *testing.T) {
	schemas, err := generate("../../charts")
	require.NoError(t, err)
	require.NotEmpty(t, schemas)
	for path, want := range schemas {
		have, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, string(want), string(have), "run: go run ./hack/schemas")
	}
}
