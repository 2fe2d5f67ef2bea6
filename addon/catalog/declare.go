package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/declared"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/phrase"
)

const (
	// maxName leaves room for the 11 characters that a backup's ID, which is a label, adds to it.
	maxName = 52
	// maxRelease is Helm's limit.
	maxRelease = 53
	// maxValuesBytes is also the limit of an Addon's values.
	maxValuesBytes = 128 << 10
	maxVersions    = 100
	maxNeeds       = 100
	// maxProofs bounds the requests of one pass.
	maxProofs = 20
	ownPrefix = "addonctl-"
)

var (
	builtInNames = sync.OnceValue(func() []string { return Default().Names() })
	// An add-on's record and Lease are called addonctl-NAME. With these names they would be objects that addonctl has for other ends.
	reservedNames    = []string{"manager", "manager-install"}
	reservedPrefixes = []string{"backup-", "chart-", "hub-"}

	digestPattern = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)
)

// InvalidError names every problem of an AddonDefinition.
type InvalidError struct{ Problems []Problem }

// Problem is what is wrong with one field, such as spec.versions[0].chart.
type Problem struct{ Field, Message string }

// Error is short enough for an Addon's status.
func (e *InvalidError) Error() string {
	parts := make([]string, len(e.Problems))
	for i, problem := range e.Problems {
		parts[i] = problem.Field + ": " + problem.Message
	}
	return phrase.Message(strings.Join(parts, "; "))
}

// Declare checks an AddonDefinition, and builds the add-on from a copy of it. Every error is an *InvalidError.
func Declare(name string, spec v1alpha1.AddonDefinitionSpec) (*addon.Definition, error) {
	d := &declaration{def: &addon.Definition{Name: name, Title: name, Declared: spec.DeepCopy()}}
	at := field.NewPath("spec")
	d.checkName(field.NewPath("metadata", "name"))
	d.checkPlaces(at)
	d.addVersions(at.Child("versions"))
	d.checkValues(spec.Values, at.Child("values"))
	d.addNeeds(at.Child("needs"))
	d.addProofs(at.Child("proofs"))
	if len(d.problems) > 0 {
		return nil, &InvalidError{d.problems}
	}
	return d.def, nil
}

// declaration is a definition while it is built.
type declaration struct {
	def      *addon.Definition
	problems []Problem
}

func (d *declaration) refuse(at *field.Path, format string, args ...any) {
	d.problems = append(d.problems, Problem{at.String(), fmt.Sprintf(format, args...)})
}

func isName(name string) bool {
	return len(name) <= maxName && len(validation.IsDNS1123Label(name)) == 0
}

func (d *declaration) checkName(at *field.Path) {
	const rename = "choose another name, and set spec.releaseName if the chart's objects must keep theirs"
	name := d.def.Name
	prefix := slices.IndexFunc(reservedPrefixes, func(p string) bool { return strings.HasPrefix(name, p) })
	switch {
	case !isName(name):
		d.refuse(at, "%q cannot name an add-on: use at most %d lower-case letters, digits and inner dashes", name, maxName)
	case slices.Contains(builtInNames(), name):
		d.refuse(at, "%s is a built-in add-on: %s", name, rename)
	case slices.Contains(reservedNames, name):
		d.refuse(at, "%s is reserved, since %s%s is addonctl's own: %s", name, ownPrefix, name, rename)
	case prefix >= 0:
		d.refuse(at, "names that start with %[1]s are reserved, since %[2]s%[1]s* is addonctl's own: %[3]s",
			reservedPrefixes[prefix], ownPrefix, rename)
	case d.def.Declared.ReleaseName == "" && strings.HasPrefix(name, ownPrefix):
		d.refuse(at, "releases that start with %s are addonctl's own: choose another name, or set spec.releaseName", ownPrefix)
	}
}

// checkPlaces checks the names of the release, the namespace and the pull secret.
func (d *declaration) checkPlaces(at *field.Path) {
	spec := d.def.Declared
	switch release := spec.ReleaseName; {
	case release == "":
	case len(release) > maxRelease || len(validation.IsDNS1123Subdomain(release)) > 0:
		d.refuse(at.Child("releaseName"), "%q cannot name a Helm release: use at most %d lower-case letters, digits, inner dashes and dots",
			release, maxRelease)
	case strings.HasPrefix(release, ownPrefix):
		d.refuse(at.Child("releaseName"), "releases that start with %s are addonctl's own: choose another name", ownPrefix)
	}
	if spec.Namespace != "" {
		d.checkNamespace(spec.Namespace, at.Child("namespace"))
	}
	if secret := spec.PullSecret; secret != nil {
		d.checkNamespace(secret.Namespace, at.Child("pullSecret", "namespace"))
		if len(validation.IsDNS1123Subdomain(secret.Name)) > 0 {
			d.refuse(at.Child("pullSecret", "name"), "%q is not a Secret's name: use lower-case letters, digits, dashes and dots", secret.Name)
		}
	}
}

func (d *declaration) checkNamespace(name string, at *field.Path) {
	if len(validation.IsDNS1123Label(name)) > 0 {
		d.refuse(at, "%q is not a namespace's name: use at most 63 lower-case letters, digits and dashes", name)
	}
}

func (d *declaration) addVersions(at *field.Path) {
	rows := d.def.Declared.Versions
	if len(rows) == 0 || len(rows) > maxVersions {
		d.refuse(at, "there are %d: list from 1 to %d versions", len(rows), maxVersions)
		return
	}
	parsed := make([]*semver.Version, len(rows))
	for i := range rows {
		row, at := &rows[i], at.Index(i)
		number, err := semver.NewVersion(row.Version)
		if err != nil {
			d.refuse(at.Child("version"), "%q is not a version: write the chart's version, such as 1.19.1", row.Version)
		} else if first := slices.IndexFunc(parsed, func(v *semver.Version) bool { return v != nil && v.Equal(number) }); first >= 0 {
			d.refuse(at.Child("version"), "%s is also in row %d: list each version once", row.Version, first)
		} else {
			parsed[i] = number
			d.def.Versions = append(d.def.Versions, addon.Version{Number: row.Version, Declared: row})
		}
		d.checkRange(row.Kubernetes, ">=1.29 <1.34", at.Child("kubernetes"))
		d.checkSource(row, at)
	}
	slices.SortFunc(d.def.Versions, func(a, b addon.Version) int { return semver.MustParse(a.Number).Compare(semver.MustParse(b.Number)) })
}

func (d *declaration) checkRange(text, example string, at *field.Path) {
	if _, err := semver.NewConstraint(cmp.Or(text, "*")); err != nil {
		d.refuse(at, "%q is not a range of versions: write it like %q", text, example)
	}
}

// checkSource quotes no address, since one may hold a password.
func (d *declaration) checkSource(row *v1alpha1.ChartVersion, at *field.Path) {
	const login = "it holds a login, which everyone who reads the definition would see: put that into spec.pullSecret"
	if row.Chart == "" {
		d.refuse(at.Child("chart"), "it is empty: give an oci:// reference, the URL of an archive, a name in repo, or a path")
	} else if chart, err := url.Parse(row.Chart); err == nil && chart.User != nil {
		d.refuse(at.Child("chart"), login)
	}
	switch repo, err := url.Parse(row.Repo); {
	case row.Repo == "":
	case err != nil || repo.Host == "" || repo.Scheme != "http" && repo.Scheme != "https":
		d.refuse(at.Child("repo"), "it is not an http or https URL: give one, or put an oci:// reference into chart")
	case repo.User != nil:
		d.refuse(at.Child("repo"), login)
	case strings.Contains(row.Chart, "://"):
		d.refuse(at.Child("repo"), "chart is a whole address already: remove repo, or give only the chart's name")
	}
	if row.Digest != "" && !digestPattern.MatchString(row.Digest) {
		d.refuse(at.Child("digest"), "%q is not a digest: write sha256: and 64 lower-case hex digits", row.Digest)
	}
}

func (d *declaration) checkValues(values *runtime.RawExtension, at *field.Path) {
	switch {
	case values == nil || len(values.Raw) == 0:
	case len(values.Raw) > maxValuesBytes:
		d.refuse(at, "they take %d KiB: shorten them to %d KiB", (len(values.Raw)+1023)>>10, maxValuesBytes>>10)
	case json.Unmarshal(values.Raw, new(map[string]json.RawMessage)) != nil:
		d.refuse(at, "they are not a map: write keys with their values")
	}
}

func (d *declaration) addNeeds(at *field.Path) {
	needs := d.def.Declared.Needs
	if len(needs) > maxNeeds {
		d.refuse(at, "there are %d: list at most %d", len(needs), maxNeeds)
		return
	}
	for i, need := range needs {
		at := at.Index(i)
		switch {
		case (need.Addon == "") == (need.API == ""):
			d.refuse(at, "name either an addon or an api")
		case need.API != "" && need.Version != "":
			d.refuse(at.Child("version"), "only an addon has a version: remove it, and write the API's version in api")
		case need.API != "" && !isAPI(need.API):
			d.refuse(at.Child("api"), "%q is not a group and version: write it like monitoring.coreos.com/v1", need.API)
		case need.API != "":
		case need.Addon == d.def.Name:
			d.refuse(at.Child("addon"), "an add-on that needs itself is a cycle: remove this need")
		case !isName(need.Addon):
			d.refuse(at.Child("addon"), "%q is not an add-on's name: use at most %d lower-case letters, digits and dashes", need.Addon, maxName)
		}
		d.checkRange(need.Version, ">=0.7", at.Child("version"))
		d.def.Needs = append(d.def.Needs, addon.Need{Addon: need.Addon, Version: need.Version, API: need.API})
	}
}

func isAPI(text string) bool {
	api, err := schema.ParseGroupVersion(text)
	if err != nil || api.Group == "" {
		return text == "v1"
	}
	return len(validation.IsDNS1123Subdomain(api.Group)) == 0 && len(validation.IsDNS1035Label(api.Version)) == 0
}

func (d *declaration) addProofs(at *field.Path) {
	specs := d.def.Declared.Proofs
	if len(specs) > maxProofs {
		d.refuse(at, "there are %d: list at most %d", len(specs), maxProofs)
		return
	}
	for i, spec := range specs {
		at := at.Index(i)
		if spec.Name == "" || len(validation.IsValidLabelValue(spec.Name)) > 0 {
			d.refuse(at.Child("name"), "%q cannot name a proof: use from 1 to 63 letters, digits, inner dashes, dots and underscores", spec.Name)
		} else if slices.ContainsFunc(specs[:i], func(p v1alpha1.Proof) bool { return p.Name == spec.Name }) {
			d.refuse(at.Child("name"), "an earlier proof is called %s too: give each its own name", spec.Name)
		}
		proof, problems := declared.Proof(d.def, spec, at)
		for _, problem := range problems {
			d.refuse(problem.Field, "%s", problem.Message)
		}
		d.def.Proofs = append(d.def.Proofs, proof)
	}
}
