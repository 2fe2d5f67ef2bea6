package gates

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParse(t *testing.T) {
	for list, want := range map[string][]Setting{
		"":                nil,
		" , ,":            nil,
		"A=true,B=false":  {{"A", true, "A=true"}, {"B", false, "B=false"}},
		" A = 1 ,,A=True": {{"A", true, "A = 1"}, {"A", true, "A=True"}},
		"A,B=yes":         {{"A", false, "A"}, {"B", false, "B=yes"}},
	} {
		assert.Equal(t, want, Parse(list), list)
	}
}
