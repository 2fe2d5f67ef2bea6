package ordered

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGroupsKeepTheOrderOfFirstAppearance(t *testing.T) {
	groups := Groups([]string{"bb", "a", "cc", "d", "eee"}, func(word string) int { return len(word) })
	assert.Equal(t, [][]string{{"bb", "cc"}, {"a", "d"}, {"eee"}}, groups)
}

func TestDistinct(t *testing.T) {
	assert.Equal(t, []int{3, 1, 2}, Distinct([]int{3, 1, 3, 2, 1}))
	assert.Nil(t, Distinct([]int{}))
}
