package values

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnySchema(t *testing.T) {
	const (
		draft7    = `"$schema":"http://json-schema.org/draft-07/schema#",`
		tree      = `{"additionalProperties":false,"properties":{"size":{"type":"integer"},"child":{"$ref":"#"}}}`
		either    = `{"properties":{"a":{"anyOf":[{"type":"string"},{"type":"object","properties":{"b":{"type":"boolean"}}}]}}}`
		patterned = `{"additionalProperties":false,"patternProperties":{"^x-":{"type":"string","minLength":2}}}`
		required  = `{"required":["a"],"properties":{"list":{"items":{"required":["name"]}}}}`
		oneKey    = `{"oneOf":[{"required":["a"]},{"required":["b"]}]}`
		names     = `{"additionalProperties":{"propertyNames":{"pattern":"^[a-z]"}}}`
	)
	for _, c := range []struct{ schema, values, want string }{
		{`true`, `{"a":[{"b":1}]}`, ""},
		{tree, `{"child":{"child":{"size":1}}}`, ""},
		{tree, `{"child":{"child":{"sise":1}}}`, "child.child.sise: unknown key; did you mean child.child.size?"},
		{tree, `{"child":{"size":{"a":1}}}`, "child.size: must be a whole number, not a map"},
		{`{"$ref":"#"}`, `{}`, "both"},
		{either, `{"a":{"b":true}}`, ""},
		{either, `{"a":{"b":1}}`, "a.b: must be true or false, not the number 1"},
		{patterned, `{"x-a":"ok"}`, ""},
		{patterned, `{"x-a":"o"}`, "x-a: minLength"},
		{patterned, `{"y":"ok"}`, "y: unknown key"},
		{required, `{"list":[{"name":"a"}]}`, ""},
		{required, `{"list":[{}]}`, "list.0: missing property 'name'"},
		{`{"properties":{"a":{"enum":["","x"]}}}`, `{"a":"xx"}`, `a: must be one of "", x, not`},
		{oneKey, `{"c":1}`, ""},
		{names, `{"a":{"ok":1},"b":{"No":1},"c":{"ok":1}}`, "b.No: not a valid key; it must match ^[a-z]"},
		{`{"anyOf":[` + names + `]}`, `{"a":{"ok":1},"b":{"No":1},"c":1}`, `"No" is not a valid key`},
		{`{"anyOf":[` + tree + `]}`, `{"sise":1}`, `unknown key "sise"`},
		{`{"allOf":[{"properties":{"a":{"maximum":1}}},{"properties":{"b":{}}}]}`, `{"a":2,"b":2}`, "a: must be at most 1, not 2"},
		{`{"properties":{"a":{}},"unevaluatedProperties":false}`, `{"b":1}`, "b: the chart allows nothing here"},
		{`{"if":{"required":["a"]},"then":{"properties":{"b":{"const":1}}}}`, `{"a":1,"b":2}`, "b: value must be 1"},
		{`{"properties":{"a":{"prefixItems":[{"type":"string"}],"items":{"type":"integer"}}}}`, `{"a":["x",1,"y"]}`, "a.2: must be a whole"},
		{`{` + draft7 + `"properties":{"a":{"items":[{"type":"string"}]}}}`, `{"a":[[],1]}`, "a.0: must be text, not a list"},
	} {
		schema, err := ParseSchema([]byte(c.schema))
		require.NoError(t, err, c.schema)
		problems := schema.Validate(decode(t, c.values))
		if c.want == "" {
			assert.Empty(t, problems, c.schema)
		} else if assert.Len(t, problems, 1, c.schema) {
			assert.ErrorContains(t, problems[0], c.want)
		}
	}
}

func TestASchemaLoadsNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the schema was fetched") }))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "other.json")
	require.NoError(t, os.WriteFile(file, []byte(`{}`), 0o600))
	for _, target := range []string{server.URL + "/other.json", "file://" + file, file, strings.TrimPrefix(file, "/")} {
		for _, keyword := range []string{"$ref", "$schema"} {
			_, err := ParseSchema(fmt.Appendf(nil, `{%q:%q}`, keyword, target))
			require.Error(t, err, target)
			if keyword == "$ref" {
				assert.ErrorContains(t, err, "loads no schema from a file or URL")
			}
		}
	}
}
