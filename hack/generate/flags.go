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

// addonPrograms says where an add-on keeps its lists of flags, and which extraArgs reach each of its programs.
type addonPrograms struct {
	name, dir string
	extraArgs map[string]string
}

var addons = []addonPrograms{
	{"metrics-server", "addon/internal/metricsserver/flags", map[string]string{"metrics-server": "extraArgs"}},
	{"keda", "addon/internal/keda/flags", map[string]string{
		"operator": "operator.extraArgs", "adapter": "metricsAdapter.extraArgs", "webhooks": "webhooks.extraArgs",
	}},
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
	LockedGates  []string `json:"lockedGates,omitempty"`
}

func generateFlags(only []string) error {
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
			if err := addon.writeFlags(version); err != nil {
				return fmt.Errorf("%s: %w", module, err)
			}
		}
	}
	return nil
}

func (a addonPrograms) writeFlags(version string) error {
	// The path is that of the only program, or of the folder that holds several.
	provided, err := provide(a.name + "@" + version)
	if err != nil {
		return err
	}
	lists := map[string]program{}
	for name, path := range a.extraArgs {
		binary := provided
		if len(a.extraArgs) > 1 {
			binary = filepath.Join(provided, name)
		}
		lists[path], err = readProgram(binary, formerGates(a.dir, path))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	data, err := json.MarshalIndent(lists, "", " ")
	if err != nil {
		return err
	}
	return write(filepath.Join(a.dir, version+".json"), append(data, '\n'))
}

// askHelp runs a program without the environment, which could lead it to a cluster.
func askHelp(binary string, flags ...string) ([]byte, error) {
	command := exec.Command(binary, append(flags, "--help")...)
	command.Env = []string{"KUBECONFIG=" + os.DevNull}
	return command.CombinedOutput()
}

func readProgram(binary string, formerGates []string) (program, error) {
	// Some of the programs print their help to stderr and exit with 2.
	help, err := askHelp(binary)
	p := program{Flags: matches(flagLine, help), FeatureGates: matches(gateLine, help)}
	if len(p.Flags) == 0 {
		return p, errors.Join(fmt.Errorf("--help lists no flag: %s", help), err)
	}
	accepts := func(setting string) bool {
		answer, _ := askHelp(binary, "--feature-gates="+setting)
		return !bytes.Contains(answer, []byte("invalid argument"))
	}
	// The help hides a gate that has graduated, though the program still accepts it for a while.
	for _, gate := range formerGates {
		if slices.Contains(p.FeatureGates, gate) || !accepts(gate+"=true") {
			continue
		}
		p.FeatureGates = append(p.FeatureGates, gate)
		if !accepts(gate + "=false") {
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
