package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// kedaVersions are those of the catalogue.
var kedaVersions = []string{"2.16.1", "2.18.3", "2.20.2", "2.21.0"}

// generateKEDACRDs takes the schemas that KEDA's module holds for its types. Running controller-gen again would need the
// hundreds of modules that each version requires.
func generateKEDACRDs() error {
	for _, version := range kedaVersions {
		// Outside a module, the download changes no go.sum.
		listing, err := run(os.TempDir(), "go", "mod", "download", "-json", "github.com/kedacore/keda/v2@v"+version)
		if err != nil {
			return err
		}
		var module struct{ Dir string }
		if err := json.Unmarshal([]byte(listing), &module); err != nil {
			return err
		}
		files, _ := filepath.Glob(filepath.Join(module.Dir, "config", "crd", "bases", "*.yaml")) // The pattern is valid.
		for _, file := range files {
			if err := writeBareCRD(filepath.Join("addon/internal/keda/crds", version), file); err != nil {
				return fmt.Errorf("the CRDs of KEDA %s: %w", version, err)
			}
		}
	}
	return nil
}

// writeBareCRD leaves out the descriptions and the layout, which are nine tenths of a ScaledJob's CRD.
func writeBareCRD(dir, file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var crd struct {
		metav1.TypeMeta
		Metadata struct {
			Name string `json:"name"`
		} `json:"metadata"`
		Spec map[string]any `json:"spec"`
	}
	if err := yaml.Unmarshal(text, &crd); err != nil {
		return err
	}
	dropDescriptions(crd.Spec)
	data, err := json.Marshal(crd)
	if err != nil {
		return err
	}
	return write(filepath.Join(dir, crd.Metadata.Name+".json"), append(data, '\n'))
}

func dropDescriptions(node any) {
	switch node := node.(type) {
	case map[string]any:
		// A property of that name holds a schema, and no text.
		if _, isText := node["description"].(string); isText {
			delete(node, "description")
		}
		for _, child := range node {
			dropDescriptions(child)
		}
	case []any:
		for _, item := range node {
			dropDescriptions(item)
		}
	}
}
