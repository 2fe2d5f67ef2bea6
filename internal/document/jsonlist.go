package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

var errValueTooLarge = errors.New("value too large")

// jsonStream reads large JSON with one item in memory at a time. It is the decoder's source, to count lines and bytes.
type jsonStream struct {
	*reader
	source  io.Reader
	decoder *json.Decoder
	// unread is what the decoder has been given from offset on, which is on that line.
	unread bytes.Buffer
	offset int64
	line   int
}

func (s *jsonStream) Read(buffer []byte) (int, error) {
	if s.unread.Len() > s.limits.Document {
		return 0, errValueTooLarge
	}
	n, err := s.source.Read(buffer[:min(len(buffer), 64<<10)])
	s.unread.Write(buffer[:n])
	return n, err
}

// advance forgets what the decoder has used, but for the last bytes, and returns the line that it comes to.
func (s *jsonStream) advance(but int) int {
	offset := s.decoder.InputOffset() - int64(but)
	s.line += bytes.Count(s.unread.Next(int(offset-s.offset)), []byte("\n"))
	s.offset = offset
	return s.line
}

func (s *jsonStream) failure(err error) error {
	line := s.advance(0)
	switch _, syntax := errors.AsType[*json.SyntaxError](err); {
	case errors.Is(err, errValueTooLarge):
		return s.tooLarge(line)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return s.errorAt(line, "the JSON is cut short; save the file again")
	case syntax:
		return s.errorAt(line, "not valid JSON, in the value that starts here: %v", err)
	}
	return s.readError(err)
}

func (s *jsonStream) token() (json.Token, error) {
	token, err := s.decoder.Token()
	if err != nil {
		return nil, s.failure(err)
	}
	s.advance(0)
	return token, nil
}

// value reads the next value whole.
func (s *jsonStream) value() (*jsonText, error) {
	var raw json.RawMessage
	if err := s.decoder.Decode(&raw); err != nil {
		return nil, s.failure(err)
	}
	value := &jsonText{reader: s.reader, text: raw, line: s.advance(len(raw))}
	s.advance(0)
	if len(raw) > s.limits.Document {
		return nil, s.tooLarge(value.line)
	}
	return value, s.checkUTF8(raw, value.line)
}

func (r *reader) streamJSON(source io.Reader) error {
	s := &jsonStream{reader: r, source: source, line: 1}
	s.decoder = json.NewDecoder(s)
	for {
		token, err := s.decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return s.failure(err)
		}
		switch line := s.advance(0); token {
		case json.Delim('{'):
			err = s.object(line)
		case json.Delim('['):
			err = s.items(typeMeta{"v1", "List"}, nil)
		case nil:
		default:
			err = r.errorAt(line, "expected an object, found %.40v", token)
		}
		if err != nil {
			return err
		}
	}
}

// object reads an object whose brace has been read. With items, and no kind that says otherwise, it is a List.
func (s *jsonStream) object(line int) error {
	var (
		keys   keySet
		own    typeMeta
		held   []Document
		isList bool
		text   = []byte("{")
	)
	for s.decoder.More() {
		token, err := s.token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if first := keys.add([]byte(key), s.line); first != 0 {
			return s.duplicate(key, s.line, first)
		}
		if key == "items" && (own.kind == "" || own.isList()) {
			isList = true
			err = s.openItems(own, &held)
		} else {
			text, err = s.member(text, key, &own)
		}
		if err != nil {
			return err
		}
		if len(text) > s.limits.Document {
			return s.tooLarge(line)
		}
	}
	if _, err := s.token(); err != nil {
		return err
	}
	if isList {
		return s.emitHeld(held, own)
	}
	return s.visit(Document{File: s.file, Line: line, JSON: append(text, '}')})
}

// member appends the next value to the text of its object.
func (s *jsonStream) member(text []byte, key string, own *typeMeta) ([]byte, error) {
	value, err := s.value()
	if err != nil {
		return nil, err
	}
	switch key {
	case "kind":
		own.kind = string(unquote(value.text))
	case "apiVersion":
		own.apiVersion = string(unquote(value.text))
	}
	if len(text) > 1 {
		text = append(text, ',')
	}
	return append(append(appendString(text, key), ':'), value.text...), value.check(1, nil)
}

func (s *jsonStream) openItems(list typeMeta, held *[]Document) error {
	token, err := s.token()
	if err != nil || token == nil {
		return err
	}
	if token != json.Delim('[') {
		return s.errorAt(s.line, "the items of a List must be a list")
	}
	return s.items(list, held)
}

// items reads a list whose bracket has been read. An item that needs a type which is not known yet goes to held.
func (s *jsonStream) items(list typeMeta, held *[]Document) error {
	for s.decoder.More() {
		value, err := s.value()
		if err != nil {
			return err
		}
		item := Document{File: s.file, Line: value.line, JSON: value.text}
		hasKind, hasItems := false, false
		err = value.check(2, func(key []byte) {
			hasKind = hasKind || string(key) == "kind"
			hasItems = hasItems || string(key) == "items"
		})
		switch {
		case err != nil:
		case hasItems || item.JSON[0] != '{':
			err = s.emitUnusual(item, list)
		case hasKind:
			err = s.visit(item)
		case list.kind == "" || list.apiVersion == "":
			*held = append(*held, item)
		default:
			err = s.visit(withType(item, list.ofItems()))
		}
		if err != nil {
			return err
		}
	}
	_, err := s.token()
	return err
}

// emitUnusual takes the slow way for an item that may be a List itself, or no object at all.
func (s *jsonStream) emitUnusual(item Document, list typeMeta) error {
	s.allowance += expansion * len(item.JSON)
	node, err := s.resolve((&jsonText{reader: s.reader, text: item.JSON, line: item.Line}).node(), 2, nil)
	if err != nil {
		return err
	}
	return s.emit(node, list.ofItems())
}
