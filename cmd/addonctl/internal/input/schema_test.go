package input

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheSchemaOfAnotherChartTypesInputAndNamesLines(t *testing.T) {
	chart := fstest.MapFS{"values.schema.json": {Data: []byte(`{"required": ["name"], "properties": {
		"tag": {"allOf": [{"$ref": "#/$defs/text"}]},
		"size": {"anyOf": [{"type": "integer"}, {"enum": ["1.50"]}]},
		"ports": {"type": "array", "items": {"required": ["name", "port"], "properties": {"port": {"type": "integer"}}}}},
		"$defs": {"text": {"type": "string"}}}`)}}
	patch, _, err := Settings{Set: []string{"tag=1.60,size=1.50,other.on=true,ports[0].name=a,ports[0].port=80"}}.Read(chart, nil)
	require.NoError(t, err)
	assert.Equal(t, tree{"tag": "1.60", "size": "1.50", "other": tree{"on": true}, "ports": []any{tree{"name": "a", "port": 80.0}}}, patch)

	_, _, err = Settings{Files: []string{"-"}}.Read(chart, strings.NewReader("tag: []\nports:\n- name: a\n- name: b\n  port: http\n"))
	assert.EqualError(t, err, `stdin:1: tag: must be text, not a list
stdin:3: ports.0: missing property 'port'
stdin:5: ports.1.port: must be a whole number, not the text "http"`)
}

func TestReadingStopsAtTooManyProblems(t *testing.T) {
	stdin := strings.NewReader(strings.Repeat("---\nkind: Pod\n", 200_000))
	_, err := Requests(nil, []string{"-"}, stdin)
	require.Error(t, err)
	assert.Equal(t, mostProblems, strings.Count(err.Error(), "\n"))
	assert.Positive(t, stdin.Len())
}
