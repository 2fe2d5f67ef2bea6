package upgrade

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/gates"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/internal/values"
)

// rejectedFlags finds the extraArgs with which a version's programs would exit as they start.
func rejectedFlags(def *addon.Definition, v addon.Version, given map[string]any) addon.Report {
	var report addon.Report
	if len(v.Programs) == 0 {
		report.Skipped = []addon.Skipped{{Code: addon.FlagRejected, Why: fmt.Sprintf("the flags of %s %s are not known", def.Name, v.Number)}}
	}
	reject := func(what, remedy string) {
		report.Findings = append(report.Findings, addon.Finding{
			Code: addon.FlagRejected, Severity: addon.Error, Object: addonRef(def), Remedy: remedy,
			Message: fmt.Sprintf("%s %s does not accept %s, and would exit as it starts", def.Name, v.Number, what),
		})
	}
	for _, dotted := range slices.Sorted(maps.Keys(v.Programs)) {
		program, path := v.Programs[dotted], strings.Split(dotted, ".")
		if enabled, _ := values.Get(given, slices.Concat(path[:len(path)-1], []string{"enabled"})); enabled == false {
			continue
		}
		found, _ := values.Get(given, path)
		args, _ := found.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(args)) {
			// The charts write an underscore as a dash.
			flag, key := strings.ReplaceAll(name, "_", "-"), values.FormatPath(slices.Concat(path, []string{name}))
			if args[name] != nil && !slices.Contains(program.Flags, flag) {
				reject(fmt.Sprintf("the flag --%s (%s)", flag, key), unsetCommand(def, key))
				continue
			}
			list, _ := args[name].(string)
			if flag != "feature-gates" || len(program.FeatureGates) == 0 {
				continue
			}
			if kept, unknown := splitGates(list, program); len(unknown) > 0 {
				remedy := unsetCommand(def, key)
				if len(kept) > 0 {
					remedy = "addonctl update " + shell.Quote(def.Name) + " --set " + shell.Quote(key+"="+strings.Join(kept, `\,`))
				}
				reject(fmt.Sprintf("the feature gate %s (%s)", strings.Join(unknown, " or "), key), remedy)
			}
		}
	}
	return report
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
