// Package phrase words lists and long text for messages.
package phrase

import (
	"fmt"
	"strings"
)

// Shown is how many names Some spells out.
const Shown = 3

// Some joins the first names, and counts the rest.
func Some(names []string) string { return First(Shown, names) }

// First is Some for another number of names.
func First(shown int, names []string) string {
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// Count writes a number with its noun: "1 pod", "2 pods".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Short returns text of up to limit bytes as it is. Of longer text it keeps both ends, and counts the rest.
func Short(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	kept := limit / 16
	start, end := strings.ToValidUTF8(text[:2*kept], ""), strings.ToValidUTF8(text[len(text)-kept:], "")
	return fmt.Sprintf("%s[%d more bytes]%s", start, len(text)-len(start)-len(end), end)
}

// These are far above any name, sentence or command of our own.
const (
	longestWord    = 1500
	longestMessage = 6000
)

// Message shortens the endless words of a text, and then the text itself if it is still endless.
func Message(text string) string {
	if len(text) <= longestWord {
		return text
	}
	var words strings.Builder
	for word := range strings.SplitAfterSeq(text, " ") {
		words.WriteString(Short(word, longestWord))
	}
	return Short(words.String(), longestMessage)
}
