// Package gates reads the value of a --feature-gates flag.
package gates

import (
	"strconv"
	"strings"
)

// Setting is one item of the list.
type Setting struct {
	Name string
	// On is false for any value that is not a true.
	On bool
	// Text is the item as it was written, without the space around it.
	Text string
}

// Parse returns the settings in their order, without empty items.
func Parse(list string) []Setting {
	var settings []Setting
	for item := range strings.SplitSeq(list, ",") {
		name, value, _ := strings.Cut(item, "=")
		name = strings.TrimSpace(name)
		if name != "" {
			on, _ := strconv.ParseBool(strings.TrimSpace(value))
			settings = append(settings, Setting{name, on, strings.TrimSpace(item)})
		}
	}
	return settings
}
