package lifecycle

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/internal/image"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

func TestAMirrorIsToldOfEveryImageThatABuiltInAddonPullsFromIt(t *testing.T) {
	const mirror = "mirror.example.com:5000/k8s"
	offers, err := Offers(nil)
	require.NoError(t, err)
	for i, def := range catalog.Default() {
		var listed, pulled []string
		for _, source := range offers[i].Images {
			listed = append(listed, image.InMirror(source, mirror))
		}
		spec := record.Spec{Values: map[string]any{"image": map[string]any{"registry": mirror}}}.Over(record.Spec{})
		for _, version := range def.Versions {
			set, err := desire.Render(def, record.Target{Spec: spec, Version: version.Number, Kubernetes: version.AutoFrom})
			require.NoError(t, err)
			pulled = append(pulled, images(set)...)
		}
		assert.NotEmpty(t, listed, def.Name)
		assert.ElementsMatch(t, pulled, listed, def.Name)
	}
}
