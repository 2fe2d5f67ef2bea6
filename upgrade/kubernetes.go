// Package upgrade decides which version of an add-on fits a cluster, and what a cluster upgrade would break.
// It does no I/O.
package upgrade

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
	apimachineryversion "k8s.io/apimachinery/pkg/version"
)

// kubernetesPattern takes the numbers, and lets a provider's suffix follow them.
var kubernetesPattern = regexp.MustCompile(`^v?([1-9]\d{0,3}\.(?:0|[1-9]\d{0,3})(?:\.(?:0|[1-9]\d{0,5}))?)(?:[-+][0-9A-Za-z.+_-]*)?$`)

// ParseKubernetes reads a version as users and providers write it: "1.34", "v1.33.4-eks-0a21954", "v1.33.4+k3s1".
// The suffix is dropped, so that it never counts as a pre-release.
func ParseKubernetes(text string) (*version.Version, error) {
	match := kubernetesPattern.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return nil, fmt.Errorf("%q is not a Kubernetes version; write it like 1.34 or v1.34.3", text)
	}
	return version.ParseGeneric(match[1])
}

// ServerVersion is the version that an API server behaves as. An emulated minor wins over the binary's, with patch 0.
func ServerVersion(info *apimachineryversion.Info) (*version.Version, error) {
	if info == nil {
		return nil, errors.New("the API server reported no version")
	}
	binary, err := ParseKubernetes(info.GitVersion)
	if err != nil {
		// A build without a stamp says v0.0.0-master, yet knows its minor.
		binary, err = ParseKubernetes(info.Major + "." + info.Minor)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the API server's version from gitVersion %q, major %q and minor %q",
			info.GitVersion, info.Major, info.Minor)
	}
	if emulated, err := ParseKubernetes(info.EmulationMajor + "." + info.EmulationMinor); err == nil && !minorOf(binary).EqualTo(emulated) {
		return emulated.WithPatch(0), nil
	}
	// Servers before 1.33 have no emulation fields, and put the emulated minor in place of their own.
	if reported, err := ParseKubernetes(info.Major + "." + info.Minor); err == nil && reported.LessThan(minorOf(binary)) {
		return reported.WithPatch(0), nil
	}
	return binary.WithPatch(binary.Patch()), nil
}

func minorOf(v *version.Version) *version.Version {
	return version.MajorMinor(v.Major(), v.Minor())
}
