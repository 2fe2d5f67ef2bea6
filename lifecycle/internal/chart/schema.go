package chart

import (
	"bytes"
	"errors"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	helmchart "helm.sh/helm/v3/pkg/chart"
)

// schemaURL is the place that Helm gives a schema. Nothing is read from there.
const schemaURL = "file:///values.schema.json"

// schemaCache holds the compiled schemas of one render, by their text.
type schemaCache map[string]*jsonschema.Schema

// of returns nil for a chart without a schema.
func (c schemaCache) of(chart *helmchart.Chart) (*jsonschema.Schema, error) {
	if compiled, found := c[string(chart.Schema)]; found || chart.Schema == nil {
		return compiled, nil
	}
	compiled, err := compileSchema(chart.Schema)
	var outside *jsonschema.LoadURLError
	if errors.As(err, &outside) {
		return nil, unusablef("values.schema.json of %s refers to %s, and a schema may not reach a file or a URL; copy that part into it",
			chart.Name(), outside.URL)
	}
	if err != nil {
		return nil, unusablef("values.schema.json of %s is invalid: %v", chart.Name(), err)
	}
	c[string(chart.Schema)] = compiled
	return compiled, nil
}

func compileSchema(text []byte) (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	// The default loader reads files. The standard drafts are built in, and need none.
	compiler.UseLoader(jsonschema.SchemeURLLoader{"urn": allowAll{}})
	if err := compiler.AddResource(schemaURL, document); err != nil {
		return nil, err
	}
	return compiler.Compile(schemaURL)
}

// allowAll stands for a schema that is named by a URN, as in Helm.
type allowAll struct{}

func (allowAll) Load(string) (any, error) { return true, nil }

// validate checks coalesced values against the schemas of a chart and of its enabled subcharts.
func (c schemaCache) validate(chart *helmchart.Chart, values map[string]any) error {
	violations, err := c.violations(chart, values)
	if err != nil || len(violations) == 0 {
		return err
	}
	return unusablef("values don't meet the specifications of the schema(s) in the following chart(s):\n%s", strings.Join(violations, "\n"))
}

func (c schemaCache) violations(chart *helmchart.Chart, values map[string]any) ([]string, error) {
	schema, err := c.of(chart)
	if err != nil {
		return nil, err
	}
	var all []string
	var violation *jsonschema.ValidationError
	if schema != nil && errors.As(schema.Validate(values), &violation) {
		hideValues(violation)
		_, causes, _ := strings.Cut(violation.Error(), "\n") // The first line only names schemaURL.
		all = append(all, chart.Name()+":\n"+causes)
	}
	for _, subchart := range chart.Dependencies() {
		own, _ := values[subchart.Name()].(map[string]any)
		more, err := c.violations(subchart, own)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}

// hideValues changes the two kinds of violation that quote a string.
func hideValues(violation *jsonschema.ValidationError) {
	switch cause := violation.ErrorKind.(type) {
	case *kind.Pattern:
		cause.Got = hiddenText
	case *kind.Format:
		cause.Got, cause.Err = hiddenText, errors.New("wrong format")
	}
	for _, cause := range violation.Causes {
		hideValues(cause)
	}
}
