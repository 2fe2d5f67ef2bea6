package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const jsonSpace = " \t\r\n"

var errValueTooLarge = errors.New("value too large")

// jsonStream is the source of its own decoder, so that it can count lines and bound the size of a value.
type jsonStream struct {
	*reader
	source  io.Reader
	decoder *json.Decoder
	// pending is what the decoder has been given from offset on. It starts on that line.
	pending bytes.Buffer
	offset  int64
	line    int
}

func (r *reader) newJSONStream(source io.Reader, line int) *jsonStream {
	s := &jsonStream{reader: r, source: source, line: line}
	s.decoder = json.NewDecoder(s)
	s.decoder.UseNumber()
	return s
}

func (s *jsonStream) Read(buffer []byte) (int, error) {
	if s.pending.Len() > s.limits.Document {
		return 0, errValueTooLarge
	}
	n, err := s.source.Read(buffer[:min(len(buffer), 64<<10)])
	s.pending.Write(buffer[:n])
	return n, err
}

// take returns the text that the decoder has used since the last call, and the line on which its first value starts.
func (s *jsonStream) take() (text []byte, line int) {
	used := s.pending.Next(int(s.decoder.InputOffset() - s.offset))
	s.offset += int64(len(used))
	s.line += bytes.Count(used, []byte("\n"))
	text = bytes.TrimLeft(used, jsonSpace+",:")
	return text, s.line - bytes.Count(text, []byte("\n"))
}

// failure explains an error of the decoder, and leaves any other as it is.
func (s *jsonStream) failure(err error) error {
	_, syntax := errors.AsType[*json.SyntaxError](err)
	_, line := s.take()
	switch {
	case errors.Is(err, errValueTooLarge):
		return s.tooLarge(line)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return s.errorAt(s.line, "the JSON is cut short; save the file again")
	case syntax:
		return s.errorAt(s.line, "not valid JSON, in the value that starts here: %v", err)
	}
	return s.readError(err)
}

func (r *reader) readJSON(source io.Reader) error {
	s := r.newJSONStream(source, 1)
	for {
		token, err := s.decoder.Token()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return s.failure(err)
		case token == json.Delim('{'):
			err = s.object()
		case token == json.Delim('['):
			err = s.items(&list{})
		default:
			err = s.emitText(&list{})
		}
		if err != nil {
			return err
		}
	}
}

// object reads an object whose brace has been read. In a large file, the items of a List are read one by one.
func (s *jsonStream) object() error {
	var own list
	for s.decoder.More() {
		key, err := s.decoder.Token()
		if err != nil {
			return s.failure(err)
		}
		if key == "items" && s.large && (own.kind == "" || own.isList()) {
			own.open = true
			err = s.openItems(&own)
		} else {
			err = s.member(key, &own.typeMeta)
		}
		if err != nil {
			return err
		}
	}
	if _, err := s.decoder.Token(); err != nil {
		return s.failure(err)
	}
	if own.open {
		s.take()
		return s.closeList(&own)
	}
	return s.emitText(&list{})
}

// member passes over a value, and notes it if it gives the object's type.
func (s *jsonStream) member(key json.Token, own *typeMeta) error {
	var value json.RawMessage
	if err := s.decoder.Decode(&value); err != nil {
		return s.failure(err)
	}
	// What is not text names no type.
	switch key {
	case "kind":
		_ = json.Unmarshal(value, &own.kind)
	case "apiVersion":
		_ = json.Unmarshal(value, &own.apiVersion)
	}
	return nil
}

func (s *jsonStream) openItems(of *list) error {
	token, err := s.decoder.Token()
	switch {
	case err != nil:
		return s.failure(err)
	case token == nil:
		return nil
	case token != json.Delim('['):
		s.take()
		return s.errorAt(s.line, "the items of a List must be a list")
	}
	return s.items(of)
}

// items reads a list whose bracket has been read.
func (s *jsonStream) items(of *list) error {
	s.take()
	var item json.RawMessage
	for s.decoder.More() {
		if err := s.decoder.Decode(&item); err != nil {
			return s.failure(err)
		}
		if err := s.emitText(of); err != nil {
			return err
		}
	}
	if _, err := s.decoder.Token(); err != nil {
		return s.failure(err)
	}
	s.take()
	return nil
}

// emitText visits the value that the decoder has just passed.
func (s *jsonStream) emitText(in *list) error {
	text, line := s.take()
	if len(text) > s.limits.Document {
		return s.tooLarge(line)
	}
	if !utf8.Valid(text) {
		return s.notUTF8(line + slices.IndexFunc(bytes.Split(text, []byte("\n")), isNotText))
	}
	if keys, ok := topKeys(text, s.limits.Depth); s.large && ok && !slices.Contains(keys, "items") {
		item := Document{File: s.file, Line: line, JSON: bytes.Clone(text)}
		if slices.Contains(keys, "kind") {
			return s.visit(item)
		}
		return s.emitUntyped(item, in)
	}
	s.allowance += expansion * len(text)
	node, err := s.newJSONStream(bytes.NewReader(text), line).node()
	if err != nil {
		return err
	}
	return s.emitUnresolved(node, in)
}

// node reads a value, which is known to be valid, with its lines.
func (s *jsonStream) node() (*yaml.Node, error) {
	token, err := s.decoder.Token()
	if err != nil {
		return nil, s.failure(err)
	}
	text, line := s.take()
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: line, Value: string(text)}
	if unquoted, ok := token.(string); ok {
		node.Style, node.Value = yaml.DoubleQuotedStyle, unquoted
	}
	if _, nests := token.(json.Delim); !nests {
		return node, nil
	}
	node.Kind, node.Value = yaml.SequenceNode, ""
	if token == json.Delim('{') {
		node.Kind = yaml.MappingNode
	}
	for s.decoder.More() {
		child, err := s.node()
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, child)
	}
	_, err = s.decoder.Token()
	s.take()
	return node, err
}
