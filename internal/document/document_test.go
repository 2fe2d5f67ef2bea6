package document

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func readAll(text string, limits Limits) ([]Document, error) {
	var documents []Document
	err := Each([]string{"-"}, strings.NewReader(text), limits, func(d Document) error {
		documents = append(documents, d)
		return nil
	})
	return documents, err
}

func asUTF16(t *testing.T, text string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, mark).NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	const clean = "apiVersion: v1\nkind: Pod\nspec: {a: é😀, b: 1}\n"
	const want = `{"apiVersion":"v1","kind":"Pod","spec":{"a":"é😀","b":1}}`
	for name, text := range map[string]string{
		"clean":        clean,
		"BOM":          "\uFEFF" + clean,
		"joined BOM":   "# first file\n---\n\uFEFF" + clean,
		"CRLF":         strings.ReplaceAll("---\n"+clean, "\n", "\r\n"),
		"CR":           strings.ReplaceAll("---\n"+clean, "\n", "\r"),
		"UTF-16":       asUTF16(t, clean, unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 big":   asUTF16(t, want, unicode.BigEndian, unicode.UseBOM),
		"empty parts":  "%YAML 1.2\n---\n# nothing\n--- # here\n" + clean + "...\n---\nnull\n---",
		"merge keys":   "apiVersion: v1\nkind: Pod\nspec:\n  <<: [&x {a: é😀, b: 2}, *x, {a: later}]\n  b: 1",
		"flow":         "{apiVersion: v1, kind: Pod, spec: {a: é😀, b: 1}}",
		"JSON":         "{\n\t\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"spec\":{\"a\":\"\\u00e9\\ud83d\\ude00\",\"b\":1}}",
		"JSON array":   "[" + want + "]",
		"JSON, marker": want + "\n---\n",
		"List":         `{"kind":"List","items":[{"kind":"List","items":[` + want + `]},{"kind":"List","items":null}]}`,
		"typed list":   "apiVersion: v1\nitems:\n- spec: {a: é😀, b: 1}\nkind: PodList\n",
	} {
		t.Run(name, func(t *testing.T) {
			documents, err := readAll(text, AddonLimits)
			require.NoError(t, err)
			require.Len(t, documents, 1)
			assert.JSONEq(t, want, string(documents[0].JSON))
		})
	}
}

func TestScalarsAreThoseOfYAML12(t *testing.T) {
	for source, want := range map[string]string{
		"Off": `"Off"`, "no": `"no"`, "True": "true", "~": "null", "2024-01-02": `"2024-01-02"`, "1:30": `"1:30"`,
		"010": "10", "0x1f": "31", "0o17": "15", "1_000": `"1_000"`, "+.5": "0.5", "1e3": "1000", ".inf": `".inf"`,
		"1e999": `"1e999"`, "'1'": `"1"`, "!!str 1": `"1"`, "<<": `"<<"`, "9007199254740993": "9007199254740993",
		"|\n  \"{{ x }}\"\n  ---": `"\"{{ x }}\"\n---"`,
	} {
		documents, err := readAll("a: "+source, AddonLimits)
		require.NoError(t, err, source)
		assert.Equal(t, `{"a":`+want+`}`, string(documents[0].JSON), source)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for name, c := range map[string]struct{ text, want string }{
		"duplicate":       {"a: 1\n---\nb: 1\nc: 2\nb: 3\n", `stdin:5: duplicate key "b", first given on line 3`},
		"JSON duplicate":  {"{\"a\": 1,\n\"\\u0061\": 2}", `stdin:2: duplicate key "a", first given on line 1`},
		"syntax":          {"a: 1\n---\nb: 1\nc: d: e\n", "stdin:4: not valid YAML"},
		"tab":             {"a:\n\tb: 1\n", "stdin:2: this line is indented with a tab"},
		"no-break indent": {"a:\n\u00a0\u00a0b: 1\n", "stdin:2: this line has a non-breaking space"},
		"no-break colon":  {"a: 1\nb:\u00a02\nc: 3\n", "stdin:2: this line has a non-breaking space"},
		"Markdown":        {"```yaml\na: 1\n```\n", "stdin:1: this line is a fence of Markdown"},
		"template":        {"a: 1\nb: {{ x }}\n", "stdin:2: a key must be text"},
		"prose":           {"\nError from server", "stdin:2: expected an object"},
		"Latin-1":         {"a: 1\nb: caf\xe9\n", "stdin:2: this is not UTF-8"},
		"UTF-16, no mark": {asUTF16(t, "a: 1\n", unicode.LittleEndian, unicode.IgnoreBOM), "stdin:1: this is not UTF-8"},
		"Latin-1 JSON":    {"{\n\"b\": \"caf\xe9\"}", "stdin:2: this is not UTF-8"},
		"unknown alias":   {"a: 1\n---\nb: *c\n", "stdin:2: not valid YAML"},
		"long line":       {"a: 1\nb: " + strings.Repeat("x", mebibyte), "stdin:2: this document is larger than 1 MiB"},
		"many lines":      {"a:\n" + strings.Repeat("- x\n", mebibyte), "stdin:1: this document is larger than 1 MiB"},
		"large JSON":      {`{"a":"` + strings.Repeat("x", 2*mebibyte) + `"}`, "stdin:1: this document is larger than 1 MiB"},
		"large file":      {strings.Repeat("---"+strings.Repeat(" ", 1000)+"\n", 17000), "stdin: the input is larger than 16 MiB"},
		"deep":            {"a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100), "nest more than 64 deep"},
		"cycle":           {"a: &a [*a]", "nest more than 64 deep"},
		"alias bomb":      {bomb, "aliases expand"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := readAll(c.text, AddonLimits)
			var typed *Error
			require.ErrorAs(t, err, &typed)
			assert.ErrorContains(t, err, c.want)
		})
	}
}

func TestFolders(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"b.YML", "a/c.json", "a/notes.txt", ".git/d.yaml", "empty/.e.yaml"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte("{}"), 0o600))
	}
	var files []string
	collect := func(d Document) error {
		files = append(files, d.File)
		return nil
	}
	require.NoError(t, Each([]string{root}, nil, AddonLimits, collect))
	assert.Equal(t, []string{filepath.Join(root, "a", "c.json"), filepath.Join(root, "b.YML")}, files)

	require.ErrorContains(t, Each([]string{filepath.Join(root, "empty")}, nil, AddonLimits, collect), "holds no .yaml")
	require.ErrorContains(t, Each([]string{filepath.Join(root, "gone")}, nil, AddonLimits, collect), "gone: no such file")
	stop := errors.New("stop")
	require.ErrorIs(t, Each([]string{root}, nil, AddonLimits, func(Document) error { return stop }), stop)
}
