package values

import (
	"fmt"
	"slices"
	"strings"
)

// ParsePath splits a dotted key. A backslash makes the next character part of the name, as in Helm.
func ParsePath(text string) ([]string, error) {
	var path []string
	var name strings.Builder
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '.':
			path = append(path, name.String())
			name.Reset()
			continue
		case '\\':
			i++
			if i == len(text) {
				return nil, fmt.Errorf(`key %q ends in a backslash; write \\ for a backslash in a name`, text)
			}
		}
		name.WriteByte(text[i])
	}
	path = append(path, name.String())
	if slices.Contains(path, "") {
		return nil, fmt.Errorf("key %q has an empty name in it; write names with one dot between them", text)
	}
	return path, nil
}

var pathEscaper = strings.NewReplacer(`\`, `\\`, `.`, `\.`)

// FormatPath is the reverse of ParsePath.
func FormatPath(path []string) string {
	names := make([]string, len(path))
	for i, name := range path {
		names[i] = pathEscaper.Replace(name)
	}
	return strings.Join(names, ".")
}
