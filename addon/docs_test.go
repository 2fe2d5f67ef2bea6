package addon

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryLifecycleCodeHasItsSectionInOrder(t *testing.T) {
	names := func(path, pattern string) (found []string) {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1) {
			found = append(found, match[1])
		}
		require.NotEmpty(t, found)
		return found
	}
	assert.Equal(t, names("codes_lifecycle.go", `Code = "(\w+)"`), names("../docs/findings/lifecycle.md", `(?m)^## (\w+)$`))
}
