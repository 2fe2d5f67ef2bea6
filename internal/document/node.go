package document

import (
	"encoding/json"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The tags of a document's scalars.
const (
	NullTag   = "!!null"
	BoolTag   = "!!bool"
	IntTag    = "!!int"
	FloatTag  = "!!float"
	StringTag = "!!str"
	mergeTag  = "!!merge"
)

// Field returns the value of a key of a map, or nil.
func Field(node *yaml.Node, key string) *yaml.Node {
	if node == nil || node.Kind != yaml.MappingNode {
		return nil
	}
	for i := 0; i < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			return node.Content[i+1]
		}
	}
	return nil
}

// Text returns the source text of a scalar field. It is "" for a field that is absent, null or no scalar.
func Text(node *yaml.Node, key string) string {
	if field := Field(node, key); field != nil && field.Tag != NullTag {
		return field.Value
	}
	return ""
}

var (
	integerPattern = regexp.MustCompile(`^([-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+)$`)
	floatPattern   = regexp.MustCompile(`^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$`)
)

// longestNumber keeps an endless row of digits from costing more than other text.
const longestNumber = 100

// PlainTag gives the type of an unquoted scalar in the core schema of YAML 1.2. What JSON cannot hold is text.
func PlainTag(text string) string {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return NullTag
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return BoolTag
	}
	if len(text) > longestNumber || !strings.ContainsAny(text[:1], "+-.0123456789") {
		return StringTag
	}
	if integerPattern.MatchString(text) {
		return IntTag
	}
	if floatPattern.MatchString(text) {
		if number, _ := strconv.ParseFloat(text, 64); !math.IsInf(number, 0) {
			return FloatTag
		}
	}
	return StringTag
}

// JSON encodes a node of a document.
func JSON(node *yaml.Node) []byte { return appendJSON(nil, node) }

func appendJSON(out []byte, node *yaml.Node) []byte {
	switch node.Kind {
	case yaml.MappingNode:
		out = append(out, '{')
		for i := 0; i < len(node.Content); i += 2 {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(appendString(out, node.Content[i].Value), ':')
			out = appendJSON(out, node.Content[i+1])
		}
		return append(out, '}')
	case yaml.SequenceNode:
		out = append(out, '[')
		for i, item := range node.Content {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendJSON(out, item)
		}
		return append(out, ']')
	}
	return appendScalar(out, node)
}

func appendScalar(out []byte, node *yaml.Node) []byte {
	switch node.Tag {
	case NullTag:
		return append(out, "null"...)
	case BoolTag:
		return append(out, strings.ToLower(node.Value)...)
	case IntTag:
		base := 10
		if strings.ContainsAny(node.Value, "ox") {
			base = 0
		}
		if number, ok := new(big.Int).SetString(node.Value, base); ok {
			return number.Append(out, 10)
		}
	case FloatTag:
		if number, err := strconv.ParseFloat(node.Value, 64); err == nil {
			return strconv.AppendFloat(out, number, 'f', -1, 64)
		}
	}
	return appendString(out, node.Value)
}

func appendString(out []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' || c > '~' {
			encoded, _ := json.Marshal(text) // A string always encodes.
			return append(out, encoded...)
		}
	}
	return append(append(append(out, '"'), text...), '"')
}
