// Command schemas writes each chart's values.schema.json from charts/schemas. Run it in the repository's root.
// Helm reads no schema that refers to another file, so each chart needs its own copy of what they share.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"sigs.k8s.io/yaml"
)

func main() {
	schemas, err := generate("charts")
	if err != nil {
		log.Fatal(err)
	}
	for path, text := range schemas {
		if err := os.WriteFile(path, text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the schemas by their paths.
func generate(charts string) (map[string][]byte, error) {
	shared, err := os.ReadFile(filepath.Join(charts, "schemas", "shared.yaml"))
	if err != nil {
		return nil, err
	}
	defaults, err := filepath.Glob(filepath.Join(charts, "*", "values.yaml"))
	if err != nil {
		return nil, err
	}
	schemas := map[string][]byte{}
	for _, file := range defaults {
		chart := filepath.Dir(file)
		source := filepath.Join(charts, "schemas", filepath.Base(chart)+".yaml")
		own, err := os.ReadFile(source)
		if err != nil {
			return nil, err
		}
		schemas[filepath.Join(chart, "values.schema.json")], err = join(shared, own)
		if err != nil {
			return nil, fmt.Errorf("shared.yaml followed by %s: %w", source, err)
		}
	}
	return schemas, nil
}

var reference = regexp.MustCompile(`"#/definitions/(\w+)"`)

// join reads both as one document, so that the chart's part can use the shared anchors.
func join(shared, own []byte) ([]byte, error) {
	var schema map[string]json.RawMessage
	if err := yaml.Unmarshal(slices.Concat(shared, own), &schema); err != nil {
		return nil, err
	}
	var all map[string]json.RawMessage
	if err := json.Unmarshal(schema["definitions"], &all); err != nil {
		return nil, err
	}
	used := map[string]json.RawMessage{}
	for queue := []json.RawMessage{schema["properties"]}; len(queue) > 0; queue = queue[1:] {
		for _, match := range reference.FindAllStringSubmatch(string(queue[0]), -1) {
			name := match[1]
			if all[name] == nil {
				return nil, fmt.Errorf("there is no definition %s", name)
			}
			if used[name] == nil {
				used[name] = all[name]
				queue = append(queue, all[name])
			}
		}
	}
	definitions, err := json.Marshal(used)
	if err != nil {
		return nil, err
	}
	delete(schema, "sets")
	schema["definitions"] = definitions
	schema["$comment"] = json.RawMessage(`"Generated from charts/schemas by hack/schemas. Do not edit."`)
	text, err := json.MarshalIndent(schema, "", " ")
	return append(text, '\n'), err
}
