// Package suggest finds the word that a user most likely meant.
package suggest

import (
	"slices"
	"strings"

	"addonctl.dev/addonctl/internal/phrase"
)

// mostChoices is enough for every command and for most fields.
const mostChoices = 20

// Advice ends a message about a word that is not valid. It asks "did you mean" if a valid word resembles it,
// and else lists the choices. spell writes the word that was meant, as strconv.Quote or After does.
func Advice(word string, valid []string, spell func(string) string) string {
	if meant := Meant(word, valid); meant != "" {
		return "did you mean " + spell(meant) + "?"
	}
	if len(valid) == 0 {
		return "there are none"
	}
	return "the choices are " + phrase.First(mostChoices, valid)
}

// After spells a word with a prefix, such as the dashes of a flag or the path of a field.
func After(prefix string) func(string) string {
	return func(word string) string { return prefix + word }
}

// Meant returns the nearest of the valid words that resemble word, or "" if none does.
func Meant(word string, valid []string) string {
	typed := strings.ToLower(word)
	if len(typed) > longestWord {
		return ""
	}
	return Nearest(word, slices.DeleteFunc(slices.Clone(valid), func(v string) bool { return !resembles(typed, strings.ToLower(v)) }))
}

// resembles allows a typo in every three letters, one word within the other, and another ending, as in "replicaCount".
func resembles(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	const shortestPart, shortestStem = 3, 5
	return 3*distance([]rune(a), []rune(b)) <= len(b) ||
		len(a) >= shortestPart && strings.Contains(b, a) ||
		len(a) > shortestStem && strings.HasPrefix(b, a[:len(a)-1])
}

// Nearest returns the valid word that is closest to word, whatever the case. Of equally close words it takes the
// first. It returns "" only when valid is empty, so a message uses Advice or Meant instead.
func Nearest(word string, valid []string) string {
	typed := []rune(strings.ToLower(word))
	typed = typed[:min(len(typed), longestWord)]
	nearest, least := "", 0
	for i, candidate := range valid {
		if cost := cost(typed, []rune(strings.ToLower(candidate))); i == 0 || cost < least {
			nearest, least = candidate, cost
		}
	}
	return nearest
}

// IsSlip reports whether word is valid with a typo, or more in a long word, or is a part of valid.
func IsSlip(word, valid string) bool {
	const lettersPerTypo = 7
	word, valid = strings.ToLower(word), strings.ToLower(valid)
	typed := []rune(word)
	return len(typed) >= 3 && strings.Contains(valid, word) ||
		len(typed) <= longestWord && distance(typed, []rune(valid)) <= 1+len(valid)/lettersPerTypo
}

// longestWord bounds the work that a very long word can cause.
const longestWord = 256

// cost ranks a word that holds the other, as "metrics-server" holds "metrics", between one typo and two.
func cost(typed, candidate []rune) int {
	cost := 2 * distance(typed, candidate)
	a, b := string(typed), string(candidate)
	if min(len(typed), len(candidate)) >= 3 && (strings.Contains(a, b) || strings.Contains(b, a)) {
		return min(cost, 3)
	}
	return cost
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, previous, row = previous, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
