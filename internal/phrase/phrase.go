// Package phrase words lists for messages.
package phrase

import (
	"fmt"
	"strings"
)

// Shown is how many names Some spells out.
const Shown = 3

// Some joins the first names, and counts the rest.
func Some(names []string) string {
	if len(names) <= Shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:Shown], ", "), len(names)-Shown)
}
