package upgrade

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/gates"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/internal/suggest"
	"addonctl.dev/addonctl/internal/values"
)

// ExtraArg is one entry of the extraArgs of a program that runs.
type ExtraArg struct {
	// Key is its dotted path in the values, and flag what the program is given.
	Key, flag string
	value     any
	program   addon.Program
	// component is the path of the program's own values.
	component []string
}

func (a ExtraArg) known() bool { return slices.Contains(a.program.Flags, a.flag) }

// Meant is the program's flag that resembles this one, or "".
func (a ExtraArg) Meant() string { return suggest.Meant(a.flag, a.program.Flags) }

func extraArgs(v addon.Version, given map[string]any) []ExtraArg {
	var all []ExtraArg
	for _, dotted := range slices.Sorted(maps.Keys(v.Programs)) {
		path := strings.Split(dotted, ".")
		component := path[:len(path)-1]
		if enabled, _ := values.Get(given, slices.Concat(component, []string{"enabled"})); enabled == false {
			continue
		}
		found, _ := values.Get(given, path)
		args, _ := found.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(args)) {
			if args[name] == nil {
				continue
			}
			all = append(all, ExtraArg{
				Key:   values.FormatPath(slices.Concat(path, []string{name})),
				flag:  strings.ReplaceAll(name, "_", "-"), // The charts write an underscore as a dash.
				value: args[name], program: v.Programs[dotted], component: component,
			})
		}
	}
	return all
}

// UnknownFlags lists the extraArgs that a version's programs do not have.
// It leaves out a program whose image the user chose, since that may have other flags.
func UnknownFlags(v addon.Version, given map[string]any) []ExtraArg {
	var unknown []ExtraArg
	for _, arg := range extraArgs(v, given) {
		if !arg.known() && !setsImage(given, nil) && !setsImage(given, arg.component) {
			unknown = append(unknown, arg)
		}
	}
	return unknown
}

// setsImage reports whether the values at a path choose an image. A registry is only a mirror of ours.
func setsImage(given map[string]any, path []string) bool {
	return slices.ContainsFunc([]string{"repository", "tag", "digest"}, func(field string) bool {
		value, _ := values.Get(given, slices.Concat(path, []string{"image", field}))
		return value != nil && value != ""
	})
}

// checkFlags finds the extraArgs with which a version's programs would exit as they start.
func (r *Result) checkFlags(def *addon.Definition, v addon.Version, given map[string]any) {
	if len(v.Programs) == 0 {
		r.Skipped = append(r.Skipped, addon.Skipped{
			Code: addon.FlagRejected, Why: fmt.Sprintf("the flags of %s %s are not known", def.Name, v.Number),
		})
	}
	reject := func(what, remedy string) {
		r.add(addon.Finding{
			Code: addon.FlagRejected, Severity: addon.Error, Object: addonRef(def), Remedy: remedy,
			Message: fmt.Sprintf("%s %s does not accept %s, and would exit as it starts", def.Name, v.Number, what),
		})
	}
	for _, arg := range extraArgs(v, given) {
		remedy := unsetCommand(def, arg.Key)
		if !arg.known() {
			reject(fmt.Sprintf("the flag --%s (%s)", arg.flag, arg.Key), remedy)
			continue
		}
		if arg.flag != "feature-gates" || len(arg.program.FeatureGates) == 0 {
			continue
		}
		list, _ := arg.value.(string)
		kept, unknown := splitGates(list, arg.program)
		if len(kept) > 0 {
			remedy = "addonctl update " + shell.Quote(def.Name) + " --set " + shell.Quote(arg.Key+"="+strings.Join(kept, `\,`))
		}
		if len(unknown) > 0 {
			reject(fmt.Sprintf("the feature gate %s (%s)", strings.Join(unknown, " or "), arg.Key), remedy)
		}
	}
}

// splitGates returns the settings that a program accepts, and the others.
func splitGates(list string, program addon.Program) (kept, unknown []string) {
	for _, gate := range gates.Parse(list) {
		if slices.Contains(program.FeatureGates, gate.Name) && (gate.On || !slices.Contains(program.LockedGates, gate.Name)) {
			kept = append(kept, gate.Text)
		} else {
			unknown = append(unknown, gate.Text)
		}
	}
	return kept, unknown
}
