// Package shell keeps users' text as text in printed commands.
package shell

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var plain = regexp.MustCompile(`^[A-Za-z0-9_@%+=:,./-]+$`)

// Quote returns the word as a POSIX shell must be given it, on one line.
func Quote(word string) string {
	switch {
	case plain.MatchString(word):
		return word
	case strings.ContainsFunc(word, unicode.IsControl):
		// Go's escapes are those of $'...'. A shell that lacks this form would end the word at \', so that is not used.
		escaped := strconv.Quote(word)
		return "$'" + strings.ReplaceAll(escaped[1:len(escaped)-1], "'", `\047`) + "'"
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
