package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// reader reads one file.
type reader struct {
	file   string
	limits Limits
	visit  func(Document) error
	// large is true for a file of over 1 MiB. Its Lists are read item by item.
	large bool
	// allowance is how many more bytes aliases may expand to. It grows with the input, so that the work stays linear.
	allowance int
}

// expansion is how much each byte of input adds to the allowance.
const expansion = 16

// Read visits the documents of one stream, which has that name in documents and errors.
func Read(name string, stream io.Reader, limits Limits, visit func(Document) error) error {
	r := &reader{file: name, limits: limits, visit: visit, allowance: 2 * mebibyte}
	bounded := http.MaxBytesReader(nil, io.NopCloser(stream), limits.File)
	text := transform.NewReader(bounded, unicode.BOMOverride(transform.Nop))
	head, err := io.ReadAll(io.LimitReader(text, mebibyte+1))
	if err != nil {
		return r.readError(err)
	}
	r.large = len(head) > mebibyte
	all := io.MultiReader(bytes.NewReader(head), text)
	if isJSON(head, !r.large) {
		return r.readJSON(all)
	}
	return r.readYAML(all)
}

// isJSON tells JSON from YAML in flow style, and from JSON objects with "---" or comments between them.
func isJSON(head []byte, whole bool) bool {
	if start := bytes.TrimLeft(head, jsonSpace); len(start) == 0 || start[0] != '{' && start[0] != '[' {
		return false
	}
	for decoder := json.NewDecoder(bytes.NewReader(head)); ; {
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return errors.Is(err, io.EOF) || !whole && errors.Is(err, io.ErrUnexpectedEOF)
		}
	}
}

// isNotText also catches UTF-16 without a byte order mark, by its zeros.
func isNotText(line []byte) bool { return !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 }

func (r *reader) notUTF8(line int) error {
	return r.errorAt(line, "this is not UTF-8, nor UTF-16 with a byte order mark; save the file as UTF-8")
}

func (r *reader) errorAt(line int, format string, args ...any) error {
	return &Error{File: r.file, Line: line, Message: fmt.Sprintf(format, args...)}
}

func (r *reader) readError(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return r.errorAt(0, "the input is larger than %s; split it into several files", size(r.limits.File))
	}
	return fileError(r.file, err)
}

func (r *reader) tooLarge(line int) error {
	return r.errorAt(line, "this document is larger than %s, the limit for one object", size(int64(r.limits.Document)))
}

func size(count int64) string {
	if count%mebibyte == 0 {
		return fmt.Sprintf("%d MiB", count/mebibyte)
	}
	return fmt.Sprintf("%d bytes", count)
}
