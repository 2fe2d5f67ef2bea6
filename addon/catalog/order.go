package catalog

import (
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
)

// CycleError says that add-ons need each other.
type CycleError struct {
	// Names holds each add-on of the cycle once. Each needs the next, and the last needs the first.
	Names []string
}

func (e *CycleError) Error() string {
	return "the add-ons need each other in a cycle: " + strings.Join(e.Names, " -> ") + " -> " + e.Names[0] +
		"; remove one of these needs from its AddonDefinition"
}

// Order returns the add-ons, each after those that it needs, and otherwise as they were.
// A need of an add-on that is not among them is no error.
func Order(defs addon.Catalog) (addon.Catalog, error) {
	ordered := make(addon.Catalog, 0, len(defs))
	placed := make(map[*addon.Definition]bool, len(defs))
	var place func(def *addon.Definition, waiting []string) error
	place = func(def *addon.Definition, waiting []string) error {
		if def == nil || placed[def] {
			return nil
		}
		if i := slices.Index(waiting, def.Name); i >= 0 {
			return &CycleError{Names: waiting[i:]}
		}
		for _, need := range def.Needs {
			if err := place(defs.Find(need.Addon), append(waiting, def.Name)); err != nil {
				return err
			}
		}
		placed[def] = true
		ordered = append(ordered, def)
		return nil
	}
	for _, def := range defs {
		if err := place(def, nil); err != nil {
			return nil, err
		}
	}
	return ordered, nil
}
