package doctor

import (
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
)

const filledInLater = "it depends on a value that is filled in later, or set elsewhere"

// asWritten corrects the findings of the object that was just checked by what its manifest shows.
// It reports whether it had to withdraw one.
func (x *examination) asWritten(key snapshot.Key) (withdrawn bool) {
	faults, undecided := x.faults[key.Ref()], x.Snapshot.Files.Undecided[key.String()]
	delete(x.faults, key.Ref())
	added := slices.Clone(x.Findings[x.recorded:])
	// An HPA that the API server refuses for a missing field is told so, with the field.
	if slices.ContainsFunc(added, func(f addon.Finding) bool { return f.Code == addon.HPAInvalid }) {
		faults = slices.DeleteFunc(faults, func(f addon.Finding) bool { return f.Code == addon.FieldUnknown })
	}
	// The checks have seen an object other than the one that was meant.
	if addon.HasError(faults) {
		added = slices.DeleteFunc(added, func(f addon.Finding) bool { return f.Object == key.Ref() })
	}
	x.Skip(filledInLater, undecided...)
	added = slices.DeleteFunc(added, func(f addon.Finding) bool {
		quotesPlaceholder := !x.Observed && snapshot.Placeholder.MatchString(strings.ReplaceAll(f.Message, key.Name, ""))
		if !quotesPlaceholder && !slices.Contains(undecided, f.Code) {
			return false
		}
		x.Skip(filledInLater, f.Code)
		withdrawn = withdrawn || f.Severity != addon.Info
		return true
	})
	x.Findings = append(append(x.Findings[:x.recorded], faults...), added...)
	return withdrawn
}

// addOtherFaults adds those of the objects that are no autoscalers.
func (x *examination) addOtherFaults(namespace string) {
	for _, fault := range x.Snapshot.Files.Faults {
		if x.faults[fault.Object] != nil && (namespace == "" || fault.Object.Namespace == "" || fault.Object.Namespace == namespace) {
			x.Findings = append(x.Findings, fault.Finding)
		}
	}
}

func faultsByObject(s *snapshot.Snapshot) map[addon.ObjectRef][]addon.Finding {
	faults := map[addon.ObjectRef][]addon.Finding{}
	for _, fault := range s.Files.Faults {
		faults[fault.Object] = append(faults[fault.Object], fault.Finding)
	}
	return faults
}
