package input

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	helmyaml "sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/internal/values"
)

func TestSetIsTypedByTheSchemaThenByTheDefaultThenAsInHelm(t *testing.T) {
	const schema = `{"additionalProperties": false, "properties": {
		"tag": {"$ref": "#/$defs/text"}, "ratio": {"type": "number", "maximum": 0}, "port": {"type": ["string", "integer"]},
		"mode": {"enum": ["1", "true"]}, "ids": {"type": "array", "items": {"type": "string"}},
		"maybe": {"anyOf": [{"type": "null"}, {"properties": {"id": {"type": "string"}}}]}, "self": {"$ref": "#"}},
		"$defs": {"text": {"type": ["string", "null"]}}}`
	defaults := tree{"tag": 1.0, "port": "http", "name": "", "share": 1.0, "on": false, "unset": nil, "limits": tree{"cpu": "1"},
		"env": []any{tree{"value": "a"}}}
	hint := values.NewHint([]byte(schema), defaults)
	for set, want := range map[string]string{
		`tag=160,ratio=0.5,port=80,mode=true`: `{"tag": "160", "ratio": 0.5, "port": 80, "mode": "true"}`,
		`maybe.id=1,self.self.tag=2`:          `{"maybe": {"id": "1"}, "self": {"self": {"tag": "2"}}}`,
		`name=true,share=0.5,on=yes,unset=1`:  `{"name": "true", "share": 0.5, "on": true, "unset": 1}`,
		`share=half,on=auto`:                  `{"share": "half", "on": "auto"}`,
		`a=1,b=TRUE,c=0.5,d=010,e=yes,f=`:     `{"a": 1, "b": true, "c": "0.5", "d": "010", "e": "yes", "f": ""}`,
		`a=12345678901234567`:                 `{"a": "12345678901234567"}`,
		`tag=null,limits.cpu=null`:            `{"tag": null, "limits": {"cpu": null}}`,
		`ids={1,b},a={1,b},b=c\,d`:            `{"ids": ["1", "b"], "a": [1, "b"], "b": "c,d"}`,
		`ids={},limits={},a={}`:               `{"ids": [], "limits": {}, "a": [""]}`,
		`env[0].value=1,env[1].value=2`:       `{"env": [{"value": "1"}, {"value": "2"}]}`,
		`a[0][0]=1,b\.c=\{d}`:                 `{"a": [[1]], "b.c": "{d}"}`,
		`env=[{"name": "a", "value": "b"}]`:   `{"env": [{"name": "a", "value": "b"}]}`,
		`name=["a", "b"]`:                     `{"name": "[\"a\", \"b\"]"}`,
	} {
		untyped, _, err := Settings{Set: []string{set}}.ReadAsHelm(nil)
		require.NoError(t, err, set)
		got, err := json.Marshal(untyped.Typed(hint))
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got), set)
	}
}

func TestASchemaThatCannotBeUsedCountsAsNone(t *testing.T) {
	untyped, _, err := Settings{Set: []string{"a=1,b=1"}}.ReadAsHelm(nil)
	require.NoError(t, err)
	const typesA = `"properties": {"a": {"type": "string"}}`
	outside, invalid := `{"$ref": "other.json", `+typesA+`}`, `{"type": 1, `+typesA+`}`
	for _, schema := range []string{"", "{", "false", `{"$ref": "#"}`, outside, invalid} {
		assert.Equal(t, tree{"a": 1.0, "b": "1"}, untyped.Typed(values.NewHint([]byte(schema), tree{"b": ""})), schema)
	}
}

func TestAValuesFileIsReadAsHelmReadsIt(t *testing.T) {
	const file = `booleans: [yes, No, ON, off, y, N, true, yEs, "yes", !!str on]
numbers: [0644, 0o17, 0x1F, 0b11, 1_000, 1e3, 1.60, +1, .5, 089, "1", !!int "2"]
text: [1:30, 2026-01-02, 1.2.3, --, ..., 100m, ""]
nulls: {a: null, b: ~, c: , d: [null]}
keys: {on: 1, "off": 2, 010: 3, 1.50: 4}
base: &base {a: yes}
merged: {<<: *base}
block: |-
  yes
`
	var want tree
	require.NoError(t, helmyaml.Unmarshal([]byte(file), &want))
	untyped, _, err := Settings{Files: []string{"-"}}.ReadAsHelm(strings.NewReader(file))
	require.NoError(t, err)
	assert.Equal(t, want, untyped.Typed(values.NewHint(nil, tree{"booleans": []any{""}})), "a file has its own types")
}

func TestSetIsLaidOverFilesAsInHelm(t *testing.T) {
	settings := Settings{Files: []string{"-"}, Set: []string{"list[1]=c", "a.c=null"}, Unset: []string{`x.y\.z`}}
	untyped, unset, err := settings.ReadAsHelm(strings.NewReader("a: {b: 1, c: 2, d: 3}\nlist: [a, b]\n---\na: {b: null}\n"))
	require.NoError(t, err)
	assert.Equal(t, tree{"a": tree{"b": nil, "c": nil, "d": 3.0}, "list": []any{"a", "c"}}, untyped.Typed(values.Hint{}))
	assert.Equal(t, [][]string{{"x", "y.z"}}, unset)

	settings = Settings{Files: []string{"-"}, Set: []string{"a={b", "a=b,c"}, Unset: []string{"a[0]"}}
	_, _, err = settings.ReadAsHelm(strings.NewReader("a: 1\na: 2\n"))
	for _, want := range []string{"stdin:2: duplicate key", "must terminate", `\, for a comma`, "a list changes whole"} {
		assert.ErrorContains(t, err, want)
	}
}
