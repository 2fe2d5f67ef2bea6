package finding

import (
	"strings"

	"addonctl.dev/addonctl/internal/suggest"
)

// CorrectTypo returns the valid word that is a typo away from the given one, or "". A remedy must not rest on a far guess.
func CorrectTypo(word string, valid []string) string {
	const shortest, maxDifference = 3, 2
	nearest := suggest.Nearest(word, valid)
	a, b := strings.ToLower(word), strings.ToLower(nearest)
	if min(len(a), len(b)) < shortest {
		return ""
	}
	if strings.Contains(a, b) || strings.Contains(b, a) {
		return nearest
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if differs := max(len(a), len(b)); differs > maxDifference || differs == maxDifference && len(word) == shortest {
		return ""
	}
	return nearest
}
