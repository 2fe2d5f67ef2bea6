package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

const vpaAPIs = "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/..."

func generateCRDs() error {
	controllerGen, err := provide("controller-gen")
	if err != nil {
		return err
	}
	if _, err := run(".", controllerGen, "object", "crd", "paths=./addon/v1alpha1", "output:crd:dir=charts/manager/crds"); err != nil {
		return err
	}
	versions, err := versionsOf("vpa")
	if err != nil {
		return err
	}
	for _, version := range versions {
		if err := generateVPACRDs(controllerGen, version); err != nil {
			return fmt.Errorf("the CRDs of VPA %s: %w", version, err)
		}
	}
	return generateKEDACRDs()
}

func generateVPACRDs(controllerGen, version string) error {
	module := filepath.Join(programsDir, "vpa-"+version)
	if _, err := run(module, "go", "list", "-deps", vpaAPIs); err != nil {
		return err
	}
	var stderr bytes.Buffer
	command := exec.Command(controllerGen, "crd:allowDangerousTypes=true,maxDescLen=0", "paths="+vpaAPIs, "output:crd:stdout")
	command.Dir, command.Stderr = module, &stderr
	out, err := command.Output()
	if err != nil && !onlyIntKeys(stderr.String()) {
		return fmt.Errorf("%w\n%s", err, &stderr)
	}
	for document := range strings.SplitSeq(strings.TrimPrefix(string(out), "---\n"), "\n---\n") {
		if err := writeCRD(filepath.Join("addon/internal/vpa/crds", version), document); err != nil {
			return err
		}
	}
	return nil
}

// onlyIntKeys reports whether controller-gen's one complaint is the checkpoints' histogram, a map with integer keys.
// Its output is complete all the same, since that field keeps unknown fields.
func onlyIntKeys(stderr string) bool {
	complaints, _, found := strings.Cut(stderr, "Error: not all generators ran successfully")
	for line := range strings.Lines(complaints) {
		if !strings.Contains(line, "map keys must be strings") {
			return false
		}
	}
	return found && complaints != ""
}

// writeCRD stores JSON, because every pass parses it.
func writeCRD(dir, document string) error {
	data, err := yaml.YAMLToJSON([]byte(document))
	if err != nil {
		return err
	}
	var crd struct{ Metadata struct{ Name string } }
	if err := json.Unmarshal(data, &crd); err != nil {
		return err
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, append(data, '\n'), "", " "); err != nil {
		return err
	}
	return write(filepath.Join(dir, crd.Metadata.Name+".json"), indented.Bytes())
}
