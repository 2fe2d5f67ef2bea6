package manifests

import (
	"bytes"
	stdjson "encoding/json"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/util/json"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
)

const kindFluxKustomization snapshot.Kind = "Kustomization.kustomize.toolkit.fluxcd.io"

// fluxSpec says how a Kustomization of Flux changes the objects of a folder.
type fluxSpec struct {
	Path      string `json:"path"`
	SourceRef struct {
		Name string `json:"name"`
	} `json:"sourceRef"`
	TargetNamespace string             `json:"targetNamespace"`
	Patches         stdjson.RawMessage `json:"patches"`
	PostBuild       struct {
		Substitute map[string]string `json:"substitute"`
	} `json:"postBuild"`
}

// agreed keeps what two Kustomizations of one folder have in common. A variable in which they differ becomes unknown.
func (s fluxSpec) agreed(other fluxSpec) fluxSpec {
	if s.TargetNamespace != other.TargetNamespace {
		s.TargetNamespace = ""
	}
	ours, theirs, both := s.PostBuild.Substitute, other.PostBuild.Substitute, map[string]string{}
	for _, variables := range []map[string]string{ours, theirs} {
		for name, value := range variables {
			if ours[name] != theirs[name] {
				value = "${" + name + "}"
			}
			both[name] = value
		}
	}
	s.PostBuild.Substitute, s.Patches = both, append(s.Patches, other.Patches...)
	return s
}

// undecided lists the checks whose input the patches may change. Doctor does not apply them.
func (s fluxSpec) undecided() (codes []addon.Code) {
	if bytes.Contains(bytes.ToLower(s.Patches), []byte("replica")) {
		codes = append(codes, countCodes...)
	}
	if bytes.Contains(s.Patches, []byte("resources")) {
		codes = slices.Concat(codes, amountCodes, []addon.Code{addon.HPAMissingRequests})
	}
	return codes
}

// fluxSpecs are by their folder's path from the top of the repository.
func (in *input) fluxSpecs() map[string]fluxSpec {
	specs := map[string]fluxSpec{}
	for _, o := range in.objects {
		if o.key.Kind != kindFluxKustomization {
			continue
		}
		var content struct {
			Spec fluxSpec `json:"spec"`
		}
		_ = json.Unmarshal(o.document.JSON, &content) // A field of the wrong type stays empty.
		spec, folder := content.Spec, path.Clean("./"+content.Spec.Path)
		// Every source has a top folder, so that path does not show that the source is this repository.
		if folder == "." && spec.SourceRef.Name != "flux-system" {
			continue
		}
		if earlier, isShared := specs[folder]; isShared {
			spec = earlier.agreed(spec)
		}
		specs[folder] = spec
	}
	return specs
}

// appliedFrom returns the folder from which Flux applies an object, or "".
// Flux takes all that is below a folder, unless a kustomization there says what to take.
func (in *input) appliedFrom(o *object, specs map[string]fluxSpec) string {
	for _, folder := range upwards(o.scope()) {
		place, isPlain := in.Folders[folder]
		if !isPlain || place.IsOverlay && folder != o.origin.Build {
			break
		}
		if _, found := specs[place.FromTop]; found {
			return place.FromTop
		}
	}
	return ""
}

// applyFlux gives objects the variables and the namespace of the Kustomizations that apply them.
func (in *input) applyFlux() {
	specs := in.fluxSpecs()
	if len(specs) == 0 {
		return
	}
	for _, o := range in.objects {
		// These name the namespace of their Service, which would have to move with it.
		if o.key.Kind != snapshot.KindWebhook && o.key.Kind != snapshot.KindAPIService {
			continue
		}
		if folder := in.appliedFrom(o, specs); folder != "" {
			spec := specs[folder]
			spec.TargetNamespace = ""
			specs[folder] = spec
		}
	}
	for _, o := range in.objects {
		if folder := in.appliedFrom(o, specs); folder != "" && !fromCluster(o.header) {
			o.applyFlux(specs[folder])
			o.appliedFrom = folder
		}
	}
}

func (o *object) applyFlux(spec fluxSpec) {
	if o.written != nil && len(spec.PostBuild.Substitute) > 0 {
		// If the values leave no valid object, the defaults stay.
		if filled, err := parse(*o.written, spec.PostBuild.Substitute); err == nil && filled != nil {
			*o = *filled
		}
	}
	if o.isAutoscaler() {
		o.undecided = append(o.undecided, spec.undecided()...)
	}
	if namespace := spec.TargetNamespace; namespace != "" && !snapshot.Placeholder.MatchString(namespace) && !o.key.Kind.ClusterScoped() {
		o.moveTo(namespace)
	}
}

func (o *object) moveTo(namespace string) {
	var content map[string]any
	if !o.unplaced && o.key.Namespace != namespace && json.Unmarshal(o.document.JSON, &content) == nil {
		metadata, _ := content["metadata"].(map[string]any)
		delete(metadata, "namespace")
		// What was decoded from JSON encodes again.
		o.document.JSON, _ = json.Marshal(content)
	}
	o.key.Namespace, o.unplaced = namespace, false
}
