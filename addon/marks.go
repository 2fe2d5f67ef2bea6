package addon

// DefaultNamespace is where an add-on runs unless its spec says otherwise.
const DefaultNamespace = "kube-system"

// AutoVersion is the version that follows the cluster.
const AutoVersion = "auto"

// The labels and annotations that the engine reads from a chart.
const (
	// AddonLabel is on every object and pod of an add-on, with the add-on's name.
	AddonLabel = "addonctl.dev/addon"
	// ComponentLabel says which component an object belongs to. An object without it belongs to all.
	ComponentLabel = "app.kubernetes.io/component"
	// WaitsForAnnotation keeps an object out of the release. It exists only while the named proof holds.
	WaitsForAnnotation = "addonctl.dev/waits-for"
	// ReloadsAnnotation is "true" on a Deployment whose pods read a renewed certificate from their volume, and need no restart.
	ReloadsAnnotation = "addonctl.dev/reloads-certificate"
	// VersionAnnotation is on a CRD, with the version of the add-on that it comes from.
	VersionAnnotation = "addonctl.dev/version"
)
