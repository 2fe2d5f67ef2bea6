package document

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Allocations stand for time here, since they do not depend on the machine's load.
func TestEmptyDocumentsCostLittle(t *testing.T) {
	const count = 10_000
	for _, empty := range []string{"---\n", "---\r\n# nothing\r\n", "--- # nothing\n...\n"} {
		text := strings.Repeat(empty, count) + "a: 1\n"
		allocations := testing.AllocsPerRun(1, func() {
			documents, err := readAll(text, AddonLimits)
			require.NoError(t, err)
			require.Equal(t, strings.Count(text, "\n"), documents[0].Line)
		})
		assert.Less(t, allocations, 8.0*count, "%q", empty)
	}
}

func TestALongStreamKeepsItsLinesAndNoMemory(t *testing.T) {
	const count = 100_000
	text := strings.Repeat("---\nkind: List # why\nitems:\n- kind: Pod\n", count) + "---\na: b: c\n"
	seen := 0
	var memory runtime.MemStats
	err := Read(Stdin, strings.NewReader(text), AddonLimits, func(d Document) error {
		seen++
		require.Equal(t, 4*seen, d.Line)
		if seen == count {
			runtime.GC()
			runtime.ReadMemStats(&memory)
		}
		return nil
	})
	require.ErrorContains(t, err, fmt.Sprintf("stdin:%d: not valid YAML", 4*count+2))
	assert.Equal(t, count, seen)
	assert.Less(t, memory.HeapAlloc, uint64(16*mebibyte))
}

func TestALargeFileReadsAsASmallOne(t *testing.T) {
	const pod = `{"apiVersion":"v1","kind":"Pod"}`
	for _, text := range []string{
		"kind: Menu\nitems:\n- soup\n",
		"items:\n  a: b\nkind: Menu\n",
		"items:\nkind: List\n---\nitems: [" + pod + "]\nkind: List\n",
		"items:\n  - kind: Pod\n    note: |\n      a\n\n      # b\n      - c\n  -\n    kind: Node\nkind: List\n",
		"apiVersion: v1\nitems:\n- a: 1\nkind: PodList\n---\nb: 2\n",
		`{"kind":"Menu","items":["soup"]}`,
		`[` + pod + `,null,[` + pod + `]] null ` + pod,
		`{"items":null,"kind":"List"} {"items":[{"kind":"List","items":[` + pod + `]}],"kind":"List"}`,
		`{"items":[{},{"a":"\"}:","\u0062":{"a":1}}],"kind":"PodList","apiVersion":"v1"}`,
	} {
		want, err := readAll(text, DumpLimits)
		require.NoError(t, err, text)
		got, err := readAll(text+strings.Repeat(strings.Repeat(" ", 1000)+"\n", 1100), DumpLimits)
		require.NoError(t, err, text)
		require.Len(t, got, len(want), text)
		for i := range want {
			assert.JSONEq(t, string(want[i].JSON), string(got[i].JSON), text)
			assert.Equal(t, want[i].Line, got[i].Line, text)
		}
	}
}

func TestALargeJSONFileIsHeldToTheSameRules(t *testing.T) {
	for item, want := range map[string]string{
		`{"kind":"Pod","a":{"b":1,"c":{"b":1},"b":2}}`:                                 `duplicate key "b"`,
		`{"kind":"Pod","a":1,"\u0061":2}`:                                              `duplicate key "a"`,
		`{"kind":"Pod","a":` + strings.Repeat("[", 70) + strings.Repeat("]", 70) + `}`: "nest more than 64 deep",
		`"text"`: "expected an object",
	} {
		_, err := readAll(`{"items":[`+"\n"+item+`]}`+strings.Repeat(" ", mebibyte), AddonLimits)
		assert.ErrorContains(t, err, "stdin:2: ", item)
		assert.ErrorContains(t, err, want, item)
	}
}
