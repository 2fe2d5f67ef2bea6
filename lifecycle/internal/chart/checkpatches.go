package chart

import "addonctl.dev/addonctl/addon/v1alpha1"

// CheckPatches refuses patches that no render could take.
func CheckPatches(patches []v1alpha1.Patch) error {
	for i, patch := range patches {
		if _, err := parsePatch(patch, ""); err != nil {
			return unusablef("patches[%d]: %v", i, err)
		}
	}
	return nil
}
