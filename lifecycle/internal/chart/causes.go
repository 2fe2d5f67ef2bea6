package chart

import (
	"errors"
	"regexp"
	"strings"
)

// The libraries quote what they stumble over, and that may be a Secret's. This file keeps their causes and drops the quotes.

const hiddenText = "(hidden)"

// goString matches what %q prints.
const goString = `"(?:[^"\\]|\\.)*"`

var (
	// tplText is the text that was given to tpl, and tplSyntax is a syntax error in that text.
	tplText   = regexp.MustCompile(`(error during tpl function execution) for ` + goString)
	tplSyntax = regexp.MustCompile(`(?s)(cannot parse template) ` + goString + `: template: [^ ]* ([a-z ]*[a-z]).*`)
	// printedValue is how text/template and Helm begin to print a value.
	printedValue = regexp.MustCompile(`(?s)(can't iterate over|can't use|can't print|to non-function|type mismatch on [^ ]*) .*`)
	// quotedByFunction is the first quote in the error of a template's function, such as a regular expression that it cannot parse.
	quotedByFunction = regexp.MustCompile("(?s)^(error calling \\w+: (?:[^\"'`]|\\b'\\b)*)[\"'`].*")

	// A syntax error in YAML has a line and a fixed text. In any other error, the quote follows the first words.
	yamlSyntax = regexp.MustCompile(`^yaml: line \d+: .*$`)
	firstWords = regexp.MustCompile(`^(yaml: |json: )?[a-zA-Z ]*[a-zA-Z]`)
)

func templateError(err error) error {
	message := err.Error()
	// This is the text of a chart's own fail or required, which is written for the user.
	if strings.HasPrefix(message, "execution error at (") {
		return err
	}
	message = tplSyntax.ReplaceAllString(message, "$1: $2")
	message = tplText.ReplaceAllString(message, "$1")
	message = printedValue.ReplaceAllString(message, "$1 "+hiddenText)
	if i := strings.LastIndex(message, "error calling "); i >= 0 && !strings.Contains(message[i:], ": template: ") {
		message = message[:i] + quotedByFunction.ReplaceAllString(message[i:], "$1"+hiddenText)
	}
	return errors.New(message)
}

func valuesError(err error) error {
	return errors.New(printedValue.ReplaceAllString(err.Error(), "$1 the values of a subchart must be a map"))
}

// unquotedCause is the cause of an error from a YAML parser or from Kustomize.
func unquotedCause(err error) string {
	message := strings.TrimPrefix(err.Error(), "error converting YAML to JSON: ")
	if yamlSyntax.MatchString(message) {
		return message
	}
	return firstWords.FindString(message)
}

// shortened keeps both ends of a long message. A deep include repeats its middle a thousand times.
func shortened(message string) string {
	const end = 2000
	if len(message) <= 2*end {
		return message
	}
	return strings.ToValidUTF8(message[:end]+" ... "+message[len(message)-end:], "")
}
