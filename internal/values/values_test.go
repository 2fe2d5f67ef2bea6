package values

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func decode(t *testing.T, text string) map[string]any {
	t.Helper()
	var values map[string]any
	require.NoError(t, json.Unmarshal([]byte(text), &values))
	return values
}

func TestMerge(t *testing.T) {
	for name, c := range map[string]struct{ base, patch, want string }{
		"deep":                  {`{"a":{"b":1}}`, `{"a":{"c":2}}`, `{"a":{"b":1,"c":2}}`},
		"null keeps":            {`{"a":{"b":1},"c":2}`, `{"a":{"b":null},"c":null}`, `{"a":{"b":1},"c":2}`},
		"null makes no map":     {`{"c":2}`, `{"a":{"b":null},"c":{"d":null}}`, `{"c":2}`},
		"an empty map is a map": {`{"a":{"b":1}}`, `{"a":{},"c":{}}`, `{"a":{"b":1},"c":{}}`},
		"lists replace":         {`{"a":[1,2],"b":[1]}`, `{"a":[3],"b":[]}`, `{"a":[3],"b":[]}`},
		"zero values count":     {`{"a":true,"b":"x"}`, `{"a":false,"b":""}`, `{"a":false,"b":""}`},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, decode(t, c.want), Merge(decode(t, c.base), decode(t, c.patch)))
		})
	}
}

func TestMergeSharesNothing(t *testing.T) {
	const text = `{"a":{"b":[{"c":1}]}}`
	source := decode(t, text)
	for _, merged := range []map[string]any{Merge(source, nil), Merge(nil, source)} {
		list, _ := Get(merged, []string{"a", "b"})
		list.([]any)[0].(map[string]any)["c"] = 2
		Set(merged, []string{"a", "d"}, 3)
	}
	assert.Equal(t, decode(t, text), source)
}

func TestUnset(t *testing.T) {
	const text = `{"a":{"b":{"c":1}},"d":{},"e":1}`
	source := decode(t, text)
	result, found := Unset(source, []string{"a", "b", "c"})
	assert.True(t, found)
	assert.Equal(t, decode(t, `{"d":{},"e":1}`), result)
	for _, path := range [][]string{nil, {"x"}, {"d", "x"}, {"e", "x"}} {
		result, found = Unset(source, path)
		assert.False(t, found, path)
		assert.Equal(t, decode(t, text), result, path)
	}
}

func TestChanged(t *testing.T) {
	before := map[string]any{"same": 1, "gone": true, "labels": map[string]any{"a.b": "x"}, "list": []string{"a"}}
	after := decode(t, `{"same":1,"labels":{"a.b":"y"},"list":["b"],"new":{"key":0},"none":null}`)
	assert.Equal(t, []string{"gone", `labels.a\.b`, "list", "new.key", "none"}, Changed(before, after))
	assert.Equal(t, map[string]any{}, Normalize(nil))
}

func TestAPatchChangesOnlyItsOwnKeys(t *testing.T) {
	path := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c.d"}), 3, 3)
	rapid.Check(t, func(t *rapid.T) {
		state, model := map[string]any{}, map[string]any{}
		for i, p := range rapid.SliceOf(path).Draw(t, "paths") {
			patch := map[string]any{}
			switch rapid.IntRange(0, 2).Draw(t, "operation") {
			case 0:
				Set(patch, p, float64(i))
				model[FormatPath(p)] = float64(i)
			case 1:
				Set(patch, p, nil)
			case 2:
				state, _ = Unset(state, p)
				delete(model, FormatPath(p))
			}
			state = Merge(state, patch)
			require.Equal(t, model, Leaves(state))
		}
	})
}

func TestPaths(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		path := rapid.SliceOfN(rapid.StringMatching(`[a.\\/é]+`), 1, 4).Draw(t, "path")
		parsed, err := ParsePath(FormatPath(path))
		require.NoError(t, err)
		require.Equal(t, path, parsed)
	})
	for _, text := range []string{"", "a..b", ".a", "a.", `a\`} {
		_, err := ParsePath(text)
		assert.Error(t, err, text)
	}
}
