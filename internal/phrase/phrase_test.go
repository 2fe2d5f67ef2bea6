package phrase

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSome(t *testing.T) {
	for names, want := range map[string]string{"": "", "a": "a", "a b c": "a, b, c", "a b c d e": "a, b, c and 2 more"} {
		assert.Equal(t, want, Some(strings.Fields(names)))
	}
}
