// Package addon says what an add-on is: its definition, and the findings that describe its health.
package addon

import (
	"cmp"
	"context"
	"io/fs"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Definition is all that the engine knows of an add-on.
type Definition struct {
	// Name names the add-on and its Addon.
	Name string
	// Title is what a sentence calls the add-on.
	Title   string
	Summary string
	// Chart is a built-in add-on's. It has Chart.yaml, values.yaml and values.schema.json at its root.
	Chart fs.FS
	// Declared is set instead for an add-on that an AddonDefinition declares. Its charts are stored in the cluster.
	Declared *v1alpha1.AddonDefinitionSpec
	// Flaw says why the AddonDefinition cannot be followed. What runs is then only kept running.
	Flaw string
	// Home is the namespace of a built-in add-on whose Addon names none. It is empty for DefaultNamespace.
	Home string
	// Versions are in ascending order.
	Versions []Version
	// Certificate is set when the API server calls the add-on over TLS.
	Certificate *Certificate
	Needs       []Need
	// Leases are the Leases that the add-on's own pods create in its namespace.
	Leases []string
	Proofs []Proof
	// Recogniser finds other installs of the same software. It may be nil.
	Recogniser Recogniser
	// WebhookKind is the kind of the add-on's webhook configuration. It is empty for a MutatingWebhookConfiguration.
	WebhookKind string
	// SharesAPI says that unrelated products serve the add-on's aggregated API too. Theirs is never replaced.
	SharesAPI bool
	// NamespacesValue is a value that lists users' namespaces, in which the chart has objects. The chart learns of each that goes:
	// Capabilities then has the API terminating.addonctl.dev/NAME, and later missing.addonctl.dev/NAME.
	NamespacesValue string
	// WideRights says that the manager holds the add-on's rights only while the add-on is enabled.
	WideRights bool
	// Check examines an install. It explains a failed proof, and adds what no proof notices. It may be nil.
	Check func(*snapshot.Snapshot) Report
	// CheckedCRDs names the CRDs that the snapshot for Check must hold.
	CheckedCRDs []string
	// Users lists the objects that would stop working without the add-on. It may be nil.
	Users func(context.Context, client.Reader) ([]ObjectRef, error)
	// Controller is set when the add-on would leave users' objects stranded by just stopping.
	Controller *Controller
}

// BuiltIn reports whether addonctl ships the add-on.
func (d *Definition) BuiltIn() bool { return d.Declared == nil }

// Release is the name of the add-on's Helm release.
func (d *Definition) Release() string {
	if d.BuiltIn() {
		return "addonctl-" + d.Name
	}
	return cmp.Or(d.Declared.ReleaseName, d.Name)
}

// Namespace is where the add-on runs unless its Addon says otherwise.
func (d *Definition) Namespace() string {
	if d.BuiltIn() {
		return cmp.Or(d.Home, DefaultNamespace)
	}
	return cmp.Or(d.Declared.Namespace, DefaultNamespace)
}

// Version looks a version up by its number.
func (d *Definition) Version(number string) (Version, bool) {
	for _, v := range d.Versions {
		if v.Number == number {
			return v, true
		}
	}
	return Version{}, false
}

// Version is one release of an add-on. Kubernetes versions are minors, such as "1.34".
type Version struct {
	// Number is the version without a "v". The chart gets it as its appVersion.
	Number string
	// Declared is the row of an AddonDefinition. A version that has one has none of the fields below.
	Declared *v1alpha1.ChartVersion
	// AutoFrom is the first Kubernetes on which "auto" takes this version.
	AutoFrom string
	// MinKubernetes and MaxKubernetes bound what upstream supports. An empty maximum is no bound.
	MinKubernetes, MaxKubernetes string
	// CRDs are YAML documents, one CustomResourceDefinition each. They stay outside the release.
	CRDs []string
	// Programs holds what each program accepts, by the dotted path of its extraArgs in the values.
	Programs map[string]Program
	// Retired lists what users' objects should no longer say under this version.
	Retired []Retired
}

// Program is the command line that one program accepts.
type Program struct {
	// Flags are names without dashes.
	Flags        []string
	FeatureGates []string
	// LockedGates are those of them that may only be on.
	LockedGates []string
}

// Retired is a field, or one value of a field, that a version deprecates or drops.
type Retired struct {
	Kind string
	// Field is a dotted path, such as "spec.updatePolicy.updateMode".
	Field string
	// Value is empty when the whole field is meant.
	Value   string
	Dropped bool
	// Instead says what to write in its place.
	Instead string
	// Change and Remedy are set for a field that stays, and works differently. They are reported only on the way to the version.
	Change, Remedy string
}

// Certificate asks for a serving certificate, issued whenever the chart renders the first of the Services.
// Its lifetime is the value certificates.lifetime.
type Certificate struct {
	// Secret gets the keys tls.crt, tls.key and ca.crt.
	Secret   string
	Services []string
	// Mutual says that the pods also present the certificate to each other, as clients.
	Mutual bool
}

// Hosts are the names in the certificate of an add-on that runs in the namespace.
func (c *Certificate) Hosts(namespace string) []string {
	hosts := make([]string, len(c.Services))
	for i, service := range c.Services {
		hosts[i] = service + "." + namespace + ".svc"
	}
	return hosts
}

// Need is what an add-on cannot work without: an aggregated API, another add-on, or a served API.
type Need struct {
	// APIService is satisfied by any provider.
	APIService string
	// Addon provides the APIService when nothing else does. Without an APIService, the add-on itself is needed.
	Addon string
	// Version is a semver constraint on Addon, or empty.
	Version string
	// API is a group and version that the cluster must serve.
	API string
	// Inherit lists the dotted paths of the values that the provider starts with, such as a registry mirror.
	Inherit []string
}

// Catalog is a set of add-ons, each after those that it needs.
type Catalog []*Definition

// Find returns the definition with that name, or nil.
func (c Catalog) Find(name string) *Definition {
	for _, d := range c {
		if d.Name == name {
			return d
		}
	}
	return nil
}

// Names lists the add-ons in order.
func (c Catalog) Names() []string {
	names := make([]string, len(c))
	for i, d := range c {
		names[i] = d.Name
	}
	return names
}
