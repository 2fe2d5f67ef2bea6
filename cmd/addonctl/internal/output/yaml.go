package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"sigs.k8s.io/yaml"
)

// yamlBatch is how many items of a list are converted at once.
const yamlBatch = 100

// toYAML converts JSON. The library takes sixty times the memory of its input, so an object's long lists go in batches.
func toYAML(encoded []byte) ([]byte, error) {
	const small = 256 << 10
	var fields map[string]json.RawMessage
	if len(encoded) < small || json.Unmarshal(encoded, &fields) != nil {
		return yaml.JSONToYAML(encoded)
	}
	var out []byte
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		for i, part := range batches(fields[key]) {
			converted, err := yaml.JSONToYAML(fmt.Appendf(nil, "{%q: %s}", key, part))
			if err != nil {
				return nil, err
			}
			if i > 0 {
				_, converted, _ = bytes.Cut(converted, []byte("\n")) // The key is written already.
			}
			out = append(out, converted...)
		}
	}
	return out, nil
}

// batches splits a long list into short ones, and leaves any other value whole.
func batches(value json.RawMessage) (parts []json.RawMessage) {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil || len(items) <= yamlBatch {
		return []json.RawMessage{value}
	}
	for batch := range slices.Chunk(items, yamlBatch) {
		part, _ := json.Marshal(batch) // It was JSON a moment ago.
		parts = append(parts, part)
	}
	return parts
}
