package fleet

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/internal/suggest"
)

// Select returns the known names that the patterns match, once each: in the order of the patterns, then by name.
// In a pattern, * matches any text and ? any character. A pattern that matches nothing is an error.
func Select(known, patterns []string) ([]string, error) {
	if len(known) == 0 {
		return nil, errors.New("the kubeconfig has no contexts; name another with --kubeconfig or KUBECONFIG")
	}
	known = slices.Sorted(slices.Values(known))
	var selected []string
	for _, pattern := range patterns {
		pattern = strings.TrimSpace(pattern)
		glob := compileGlob(pattern)
		matches := slices.DeleteFunc(slices.Clone(known), func(name string) bool { return !glob.MatchString(name) })
		if len(matches) == 0 {
			return nil, fmt.Errorf("no context matches %q; %s", pattern, suggest.Advice(pattern, known, strconv.Quote))
		}
		selected = append(selected, matches...)
	}
	return ordered.Distinct(selected), nil
}

// compileGlob does not use path.Match, whose * stops at the slash that providers put in the names of contexts.
func compileGlob(pattern string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?"))
	return regexp.MustCompile("^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(quoted) + "$")
}
