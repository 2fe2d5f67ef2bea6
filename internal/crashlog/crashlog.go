// Package crashlog finds the cause in the log of a program that has ended.
package crashlog

import (
	"regexp"
	"slices"
	"strings"
)

const maxLength = 400

var (
	// A log is only text, so its lines are told apart by their words.
	usageError = regexp.MustCompile(
		`unknown (shorthand )?flag|flag provided but not defined|invalid (argument|value) ".*" for |unrecognized feature gate`)
	errorLine = regexp.MustCompile(`^[EF]\d{4} |^(?i:error|panic|fatal)`)
	prefix    = regexp.MustCompile(`^[IWEF]\d{4} [\d:.]+ +\d+ \S+\] `)
)

// Cause picks the line of a log that says why the program ended, without its time. It is empty if no line does.
func Cause(log string) string {
	lines := strings.Split(strings.TrimSpace(log), "\n")
	for _, pattern := range []*regexp.Regexp{usageError, errorLine} {
		for _, line := range slices.Backward(lines) {
			if pattern.MatchString(line) {
				line = prefix.ReplaceAllString(strings.TrimSpace(line), "")
				// The copy lets go of the whole log.
				return strings.ToValidUTF8(strings.Clone(line[:min(len(line), maxLength)]), "")
			}
		}
	}
	return ""
}

// IsUsageError reports whether a line says that the program refuses its flags.
func IsUsageError(line string) bool { return usageError.MatchString(line) }
