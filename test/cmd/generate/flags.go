package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

// addons says where each add-on keeps its lists, and which extraArgs reach each of its programs.
var addons = []struct {
	name, dir string
	extraArgs map[string]string
}{
	{"metrics-server", "addon/internal/metricsserver/flags", map[string]string{"metrics-server": "extraArgs"}},
	{"vpa", "addon/internal/vpa/flags", map[string]string{
		"recommender":          "recommender.extraArgs",
		"updater":              "updater.extraArgs",
		"admission-controller": "admissionController.extraArgs",
	}},
}

// program is addon.Program as a file holds it.
type program struct {
	Flags        []string `json:"flags"`
	FeatureGates []string `json:"featureGates,omitempty"`
}

func generateFlags(built string, only []string) error {
	for _, module := range only {
		if _, err := os.Stat(filepath.Join(programsDir, module)); err != nil {
			return err
		}
	}
	for _, addon := range addons {
		versions, err := versionsOf(addon.name)
		if err != nil {
			return err
		}
		for _, version := range versions {
			module := addon.name + "-" + version
			if len(only) > 0 && !slices.Contains(only, module) {
				continue
			}
			fmt.Fprintln(os.Stderr, "reading the flags of", module)
			programs := map[string]program{}
			for name, path := range addon.extraArgs {
				if programs[path], err = readProgram(built, module, name, formerGates(addon.dir, path)); err != nil {
					return fmt.Errorf("%s of %s: %w", name, module, err)
				}
			}
			data, err := json.MarshalIndent(programs, "", " ")
			if err != nil {
				return err
			}
			if err := write(filepath.Join(addon.dir, version+".json"), append(data, '\n')); err != nil {
				return err
			}
		}
	}
	return nil
}

func readProgram(built, module, name string, formerGates []string) (program, error) {
	binary := filepath.Join(built, module, name)
	if built == "" {
		var err error
		if binary, err = run(filepath.Join(programsDir, module), "go", "tool", "-n", name); err != nil {
			return program{}, err
		}
	}
	// Some of the programs print their help to stderr and exit with 2.
	help, err := exec.Command(binary, "--help").CombinedOutput()
	p := program{Flags: matches(flagLine, help), FeatureGates: matches(gateLine, help)}
	if len(p.Flags) == 0 {
		return p, errors.Join(fmt.Errorf("--help lists no flag: %s", help), err)
	}
	// The help hides a gate that has graduated, though the program still accepts it for a while.
	for _, gate := range formerGates {
		if slices.Contains(p.FeatureGates, gate) {
			continue
		}
		if answer, _ := exec.Command(binary, "--feature-gates="+gate+"=true", "--help").CombinedOutput(); !bytes.Contains(answer, []byte("invalid argument")) {
			p.FeatureGates = append(p.FeatureGates, gate)
		}
	}
	slices.Sort(p.FeatureGates)
	return p, nil
}

// formerGates lists the gates that any version's list already names for a program.
func formerGates(dir, path string) []string {
	var gates []string
	files, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	for _, file := range files {
		var programs map[string]program
		if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &programs) == nil {
			gates = append(gates, programs[path].FeatureGates...)
		}
	}
	return gates
}

var (
	flagLine = regexp.MustCompile(`(?m)^(?:  -\w, |      )--([\w.-]+)`)
	gateLine = regexp.MustCompile(`(?m)^\s+(?:\w+:)?(\w+)=true\|false `)
)

func matches(pattern *regexp.Regexp, text []byte) []string {
	var found []string
	for _, match := range pattern.FindAllSubmatch(text, -1) {
		found = append(found, string(match[1]))
	}
	slices.Sort(found)
	return slices.Compact(found)
}
