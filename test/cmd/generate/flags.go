package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"addonctl.dev/addonctl/test/internal/programs"
)

// addons says where each add-on keeps its lists, and which extraArgs reach each of its programs.
var addons = []struct {
	name, dir string
	// binary builds a program of a version, unless that is cached, and returns its path.
	binary    func(ctx context.Context, version, name string) (string, error)
	extraArgs map[string]string
}{
	{"metrics-server", "addon/internal/metricsserver/flags", metricsServerBinary, map[string]string{"metrics-server": "extraArgs"}},
	{"vpa", "addon/internal/vpa/flags", vpaBinary, map[string]string{
		"recommender":          "recommender.extraArgs",
		"updater":              "updater.extraArgs",
		"admission-controller": "admissionController.extraArgs",
	}},
}

func metricsServerBinary(ctx context.Context, version, _ string) (string, error) {
	return programs.MetricsServer(ctx, version)
}

func vpaBinary(ctx context.Context, version, name string) (string, error) {
	dir, err := programs.VPA(ctx, version)
	return filepath.Join(dir, name), err
}

// program is addon.Program as a file holds it.
type program struct {
	Flags        []string `json:"flags"`
	FeatureGates []string `json:"featureGates,omitempty"`
	LockedGates  []string `json:"lockedGates,omitempty"`
}

func generateFlags(ctx context.Context, only []string) error {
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
			lists := map[string]program{}
			for name, path := range addon.extraArgs {
				binary, err := addon.binary(ctx, version, name)
				if err != nil {
					return err
				}
				if lists[path], err = readProgram(ctx, binary, formerGates(addon.dir, path)); err != nil {
					return fmt.Errorf("%s of %s: %w", name, module, err)
				}
			}
			data, err := json.MarshalIndent(lists, "", " ")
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

func readProgram(ctx context.Context, binary string, formerGates []string) (program, error) {
	// Some of the programs print their help to stderr and exit with 2.
	help, err := programs.Command(ctx, "", binary, "--help").CombinedOutput()
	p := program{Flags: matches(flagLine, help), FeatureGates: matches(gateLine, help)}
	if len(p.Flags) == 0 {
		return p, errors.Join(fmt.Errorf("--help lists no flag: %s", help), err)
	}
	accepts := func(setting string) bool {
		answer, _ := programs.Command(ctx, "", binary, "--feature-gates="+setting, "--help").CombinedOutput()
		return !bytes.Contains(answer, []byte("invalid argument"))
	}
	// The help hides a gate that has graduated, though the program still accepts it for a while.
	for _, gate := range formerGates {
		if slices.Contains(p.FeatureGates, gate) || !accepts(gate+"=true") {
			continue
		}
		if p.FeatureGates = append(p.FeatureGates, gate); !accepts(gate + "=false") {
			p.LockedGates = append(p.LockedGates, gate)
		}
	}
	slices.Sort(p.FeatureGates)
	slices.Sort(p.LockedGates)
	return p, nil
}

// formerGates lists the gates that any version's list already names for a program.
func formerGates(dir, path string) []string {
	var gates []string
	files, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	for _, file := range files {
		var lists map[string]program
		if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &lists) == nil {
			gates = append(gates, lists[path].FeatureGates...)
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
