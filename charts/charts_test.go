package charts_test

import (
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func contents(t *testing.T, chart fs.FS) map[string]string {
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(chart, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(chart, path)
		files[path] = string(data)
		return err
	}))
	return files
}

// Plain Helm reads a chart's folder, and follows its link to the library chart.
func TestEmbeddedChartsEqualTheirFolders(t *testing.T) {
	library, err := os.ReadFile("common/templates/_common.tpl")
	require.NoError(t, err)
	for name, chart := range all {
		embedded := contents(t, chart)
		assert.Equal(t, string(library), embedded["templates/_common.tpl"], name)
		assert.Equal(t, contents(t, os.DirFS(name)), embedded, name)
	}
}
