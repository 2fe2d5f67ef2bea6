package document

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const listLength = 1500

var padding = strings.Repeat("x", 1000)

// largeList is too large to be parsed whole. Each item has its index and the padding as arguments.
type largeList struct{ head, item, between, tail string }

func (l largeList) String() string {
	items := make([]string, listLength)
	for i := range items {
		items[i] = fmt.Sprintf(l.item, i, padding)
	}
	return l.head + strings.Join(items, l.between) + l.tail
}

var largeLists = map[string]largeList{
	"kubectl YAML": {
		head: "apiVersion: v1\nitems:\n", tail: "kind: List\nmetadata: {}\n",
		item: "- apiVersion: v1\n  kind: Pod\n  n: %d\n# comment\n\n  list:\n  - %s\n",
	},
	"indented, typed, CRLF": {
		head: "---\r\napiVersion: v1\r\nkind: PodList\r\nitems: # pods\r\n\r\n", item: "  - n: %d\r\n    list: [%s]\r\n",
	},
	"YAML with the kind last": {head: "apiVersion: v1\nitems:\n", item: "- n: %d\n  list: [%s]\n", tail: "kind: PodList"},
	"anchors across items": {
		head: "kind: List\nx: &pod {apiVersion: v1, kind: Pod}\nitems:\n- &none null\n",
		item: "- n: %d\n  <<: *pod\n  list: [%s]\n", tail: "- *none\n",
	},
	"kubectl JSON": {
		head: "{\n\"apiVersion\": \"v1\",\n\"items\": [\n", between: ",\n", tail: "],\n\"kind\": \"List\"}\n",
		item: "{\"apiVersion\":\"v1\",\n\"kind\":\"Pod\",\"n\":%d,\"list\":[%q]}",
	},
	"typed JSON":              {"{\"kind\":\"PodList\",\"apiVersion\":\"v1\",\"items\":[\n", `{"n":%d,"list":[%q]}`, ",\n", "]}"},
	"JSON with the kind last": {"{\"apiVersion\":\"v1\",\"items\":[\n", `{"n":%d,"list":[%q]}`, ",\n", `],"kind":"PodList"}`},
	"JSON lines":              {item: "{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"n\":%d,\"list\":[%q]}\n"},
}

func TestLargeLists(t *testing.T) {
	for name, list := range largeLists {
		t.Run(name, func(t *testing.T) {
			documents, err := readAll(list.String(), AddonLimits)
			require.NoError(t, err)
			require.Len(t, documents, listLength)
			for i, d := range documents {
				require.JSONEq(t, fmt.Sprintf(`{"apiVersion":"v1","kind":"Pod","n":%d,"list":[%q]}`, i, padding), string(d.JSON))
				require.Equal(t, 1+strings.Count(list.head, "\n")+i*strings.Count(list.item+list.between, "\n"), d.Line)
			}
		})
	}
}

func TestItemsAreVisitedBeforeTheListEnds(t *testing.T) {
	for _, name := range []string{"kubectl YAML", "kubectl JSON"} {
		stream, unreadAtFirst := strings.NewReader(largeLists[name].String()), 0
		require.NoError(t, Read(name, stream, DumpLimits, func(Document) error {
			unreadAtFirst = max(unreadAtFirst, stream.Len())
			return nil
		}))
		assert.Positive(t, unreadAtFirst, name)
	}
}

func TestFaultsAtTheEndOfALargeList(t *testing.T) {
	for _, c := range []struct{ list, tail, want string }{
		{"kubectl YAML", "- a: 1\n  a: 2", `duplicate key "a"`},
		{"kubectl YAML", "kind: List\nkind: List", `duplicate key "kind"`},
		{"kubectl JSON", ",{\"a\":1,\n\"a\":2}]}", `duplicate key "a"`},
		{"kubectl JSON", `,{"a":`, "the JSON is cut short"},
		{"kubectl JSON", `,{"a" 1}]}`, "not valid JSON"},
	} {
		list := largeLists[c.list]
		list.tail = c.tail
		text := list.String()
		_, err := readAll(text, DumpLimits)
		assert.ErrorContains(t, err, fmt.Sprintf("stdin:%d: %s", 1+strings.Count(text, "\n"), c.want))
	}
}

func FuzzRead(f *testing.F) {
	f.Add("a: &a {b: [1, 2.5, ~]}\nc: {<<: *a}\n---\nkind: List\nitems: [*a]")
	f.Add(`{"a":"\"","b":[true,null,-1e3]} {}`)
	f.Fuzz(func(t *testing.T, text string) {
		documents, _ := readAll(text, AddonLimits)
		for _, d := range documents {
			require.True(t, json.Valid(d.JSON))
			if Text(d.Node, "kind") != "" {
				require.JSONEq(t, string(d.JSON), string(JSON(d.Node)))
			}
		}
	})
}
