package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

// object is a part of a JSON Schema.
type object = map[string]any

func generateSchemas() error {
	schemas, err := editorSchemas(".")
	for name, text := range schemas {
		if err := write(filepath.Join("schemas", name), text); err != nil {
			return err
		}
	}
	return err
}

// editorSchemas turns addonctl's own CRDs into JSON Schemas, by the names of their files.
func editorSchemas(root string) (map[string][]byte, error) {
	crds, _ := filepath.Glob(filepath.Join(root, "charts/manager/crds/*.yaml")) // The pattern is well formed.
	schemas := map[string][]byte{}
	for _, file := range crds {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		var crd apiextensionsv1.CustomResourceDefinition
		if err := yaml.Unmarshal(text, &crd); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		kind, version := crd.Spec.Names.Kind, crd.Spec.Versions[0]
		fields := version.Schema.OpenAPIV3Schema.Properties
		schema := object{
			"$schema": "http://json-schema.org/draft-07/schema#", "title": kind, "description": version.Schema.OpenAPIV3Schema.Description,
			"type": "object", "additionalProperties": false,
			"required": append([]string{"apiVersion", "kind", "metadata"}, version.Schema.OpenAPIV3Schema.Required...),
			"properties": object{
				"apiVersion": object{"const": crd.Spec.Group + "/" + version.Name}, "kind": object{"const": kind},
				"metadata": object{"type": "object", "required": []string{"name"}}, "spec": strict(fields["spec"]), "status": object{},
			},
		}
		if kind == "Addon" {
			schema["allOf"] = builtInValues(root)
		}
		text, err = json.MarshalIndent(schema, "", "  ")
		if err != nil {
			return nil, err
		}
		schemas[strings.ToLower(kind)+"_"+version.Name+".json"] = append(text, '\n')
	}
	return schemas, nil
}

// strict converts a CRD's schema. It refuses the unknown fields that the API server would drop, so that an editor shows a typo.
func strict(from apiextensionsv1.JSONSchemaProps) object {
	var schema object
	text, _ := json.Marshal(from) // It was read from JSON.
	_ = json.Unmarshal(text, &schema)
	for key := range schema {
		if strings.HasPrefix(key, "x-kubernetes-") || key == "nullable" || key == "format" {
			delete(schema, key)
		}
	}
	if len(from.Properties) > 0 {
		fields := object{}
		for name, field := range from.Properties {
			fields[name] = strict(field)
		}
		schema["properties"], schema["additionalProperties"] = fields, false
	}
	if from.Items != nil {
		schema["items"] = strict(*from.Items.Schema)
	}
	return schema
}

// builtInValues gives the Addon of each built-in add-on the schema of its chart.
func builtInValues(root string) []object {
	files, _ := filepath.Glob(filepath.Join(root, "charts/*/values.schema.json")) // The pattern is well formed.
	with := func(field string, schema object) object { return object{"properties": object{field: schema}} }
	var rules []object
	for _, file := range files {
		if name := filepath.Base(filepath.Dir(file)); name != "manager" {
			rules = append(rules, object{
				"if":   with("metadata", with("name", object{"const": name})),
				"then": with("spec", with("values", object{"$ref": "../charts/" + name + "/values.schema.json"})),
			})
		}
	}
	return rules
}
