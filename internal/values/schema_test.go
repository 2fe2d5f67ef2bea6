package values

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const testSchema = `{
 "type": "object", "additionalProperties": false,
 "properties": {"updater": {"$ref": "#/definitions/component"}, "free": {"type": "object"}},
 "definitions": {"component": {"type": "object", "additionalProperties": false, "properties": {
  "replicas": {"type": "integer", "minimum": 1, "maximum": 9},
  "policy": {"enum": ["Ignore", "Fail"]},
  "tag": {"type": "string", "pattern": "^v"},
  "ports": {"type": "array", "items": {"type": "integer"}},
  "extraArgs": {"type": "object", "propertyNames": {"pattern": "^[a-z]"},
   "additionalProperties": {"type": ["string", "number"]}}}}}}`

func loadTestSchema(t *testing.T) *Schema {
	t.Helper()
	schema, err := LoadSchema(fstest.MapFS{"values.schema.json": {Data: []byte(testSchema)}})
	require.NoError(t, err)
	return schema
}

func TestValidate(t *testing.T) {
	for text, want := range map[string][]string{
		`{"updater":{"replicas":2,"tag":null,"extraArgs":{"v":4}},"free":{"a":{"b":[1]}}}`: nil,

		`{"updatr":{}}`:                         {"updatr: unknown key; did you mean updater?"},
		`{"replicas":2}`:                        {"replicas: unknown key; did you mean updater.replicas?"},
		`{"updater":{"replicas":1.5}}`:          {"updater.replicas: must be a whole number, not the number 1.5"},
		`{"updater":{"replicas":10}}`:           {"updater.replicas: must be at most 9, not 10"},
		`{"updater":{"extraArgs":{"a":false}}}`: {"updater.extraArgs.a: must be text, not the boolean false; put it in quotes"},
		`{"updater":{"extraArgs":{"--v":"1"}}}`: {`updater.extraArgs.--v: not a valid key; write "v", without the leading dashes`},
		`{"updater":{"replicas":0,"policy":"fail","tag":"1","ports":[1,"x"]}}`: {
			`updater.policy: must be one of Ignore, Fail, not the text "fail"; did you mean Fail?`,
			`updater.ports.1: must be a whole number, not the text "x"`,
			"updater.replicas: must be at least 1, not 0",
			`updater.tag: the text "1" does not match ^v`,
		},
	} {
		var got []string
		for _, problem := range loadTestSchema(t).Validate(decode(t, text)) {
			got = append(got, problem.Error())
		}
		assert.Equal(t, want, got, text)
	}
}

func TestAt(t *testing.T) {
	schema := loadTestSchema(t)
	port, err := schema.At([]string{"updater", "ports", "0"})
	require.NoError(t, err)
	assert.True(t, port.Allows(Integer))
	assert.False(t, port.Allows(String))

	_, err = schema.At([]string{"updater", "replica"})
	require.EqualError(t, err, "updater.replica: unknown key; did you mean updater.replicas?")
	_, err = schema.At([]string{"updater", "tag", "x"})
	require.ErrorContains(t, err, "updater.tag takes text and has no keys")
}

func TestBrokenSchemas(t *testing.T) {
	for _, text := range []string{
		`{"$ref":"#/definitions/none"}`,
		`{"type":"word"}`,
		`{"pattern":"("}`,
	} {
		_, err := ParseSchema([]byte(text))
		assert.Error(t, err, text)
	}
}
