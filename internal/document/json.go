package document

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const jsonSpace = " \t\r\n"

// jsonText walks text that encoding/json has found valid, for what that package does not tell: lines and duplicate keys.
type jsonText struct {
	*reader
	text []byte
	at   int
	line int
}

func (r *reader) readWholeJSON(text []byte) error {
	if err := r.checkUTF8(text, 1); err != nil {
		return err
	}
	r.allowance += expansion * len(text)
	for j := (jsonText{reader: r, text: text, line: 1}); j.peek() != 0; {
		if err := r.emitUnresolved(j.node()); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) checkUTF8(text []byte, line int) error {
	if utf8.Valid(text) {
		return nil
	}
	for part := range bytes.Lines(text) {
		if !utf8.Valid(part) {
			break
		}
		line++
	}
	return r.notUTF8(line)
}

// peek skips to the next value or closing bracket and returns its first byte, or 0 at the end.
func (j *jsonText) peek() byte {
	for ; j.at < len(j.text); j.at++ {
		switch c := j.text[j.at]; c {
		case '\n':
			j.line++
		case ' ', '\t', '\r', ',', ':':
		default:
			return c
		}
	}
	return 0
}

// scalar passes over a string, a number or a word, and returns its source.
func (j *jsonText) scalar() []byte {
	start := j.at
	if j.text[j.at] == '"' {
		for j.at++; j.text[j.at] != '"'; j.at++ {
			if j.text[j.at] == '\\' {
				j.at++
			}
		}
		j.at++
		return j.text[start:j.at]
	}
	for j.at < len(j.text) && strings.IndexByte(jsonSpace+`,]}[{"`, j.text[j.at]) < 0 {
		j.at++
	}
	return j.text[start:j.at]
}

func unquote(source []byte) []byte {
	if source[0] != '"' {
		return source
	}
	var text string
	if bytes.IndexByte(source, '\\') >= 0 && json.Unmarshal(source, &text) == nil {
		return []byte(text)
	}
	return source[1 : len(source)-1]
}

// more reports whether the open map or list has another member, and closes it if not.
func (j *jsonText) more() bool {
	if c := j.peek(); c != '}' && c != ']' {
		return true
	}
	j.at++
	return false
}

func (j *jsonText) node() *yaml.Node {
	first := j.peek()
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: j.line}
	switch first {
	case '{':
		node.Kind = yaml.MappingNode
	case '[':
		node.Kind = yaml.SequenceNode
	case '"':
		node.Style = yaml.DoubleQuotedStyle
	}
	if node.Kind == yaml.ScalarNode {
		node.Value = string(unquote(j.scalar()))
		return node
	}
	for j.at++; j.more(); {
		node.Content = append(node.Content, j.node())
	}
	return node
}

// check passes over a value without building it. If it is a map, top gets each of its keys.
func (j *jsonText) check(depth int, top func(key []byte)) error {
	first := j.peek()
	if depth > j.limits.Depth {
		return j.tooDeep(j.line)
	}
	if first != '{' && first != '[' {
		j.scalar()
		return nil
	}
	var keys keySet
	for j.at++; j.more(); {
		if first == '{' {
			key := unquote(j.scalar())
			if line := keys.add(key, j.line); line != 0 {
				return j.duplicate(string(key), j.line, line)
			}
			if top != nil {
				top(key)
			}
		}
		if err := j.check(depth+1, nil); err != nil {
			return err
		}
	}
	return nil
}

// keySet holds the first keys of a map without allocating, since nearly all maps are small.
type keySet struct {
	few   [16][]byte
	lines [16]int
	count int
	many  map[string]int
}

// add returns the line on which the key was seen before, or 0.
func (s *keySet) add(key []byte, line int) int {
	for i := range s.count {
		if bytes.Equal(s.few[i], key) {
			return s.lines[i]
		}
	}
	if s.count < len(s.few) {
		s.few[s.count], s.lines[s.count] = key, line
		s.count++
		return 0
	}
	if s.many == nil {
		s.many = map[string]int{}
	}
	earlier := s.many[string(key)]
	s.many[string(key)] = line
	return earlier
}
