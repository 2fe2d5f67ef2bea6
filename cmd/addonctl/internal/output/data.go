package output

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"unicode/utf8"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
)

// Format is the value of --output.
type Format string

// The formats of a result.
const (
	Human Format = "text"
	JSON  Format = "json"
	YAML  Format = "yaml"
)

// String returns the format's name.
func (f *Format) String() string { return string(*f) }

// Type names the flag's value in help.
func (f *Format) Type() string { return "FORMAT" }

// Set reads the flag.
func (f *Format) Set(name string) error {
	switch format := Format(strings.ToLower(name)); format {
	case Human, JSON, YAML:
		*f = format
		return nil
	}
	return errors.New("the formats are text, json and yaml")
}

// Encode writes what value points to as one JSON or YAML document, in which no list or map is null.
func (f Format) Encode(w io.Writer, value any) error {
	encoded, err := marshal(value)
	if err != nil {
		return err
	}
	if f == YAML {
		encoded, err = toYAML(encoded)
		if err != nil {
			return fmt.Errorf("encoding the result: %w", err)
		}
	}
	_, err = w.Write(encoded)
	return err
}

func marshal(value any) ([]byte, error) {
	tidy(reflect.ValueOf(value))
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, fmt.Errorf("encoding the result: %w", err)
	}
	// JSON escapes only the first 32 control characters. The others can be nowhere but in a string.
	escaped := make([]byte, 0, buffer.Len())
	for _, r := range buffer.String() {
		if r > '~' && steers(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped, nil
}

// tidy makes nil slices and maps empty, except where their field would be left out. It also shortens endless messages.
func tidy(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		tidy(value.Elem())
	case reflect.Struct:
		if value.Type() == reflect.TypeFor[addon.Finding]() && value.CanAddr() {
			finding := value.Addr().Interface().(*addon.Finding)
			finding.Message = phrase.Message(finding.Message)
		}
		for i := range value.NumField() {
			field := value.Type().Field(i)
			tag := field.Tag.Get("json")
			if field.IsExported() && tag != "-" && (!strings.Contains(tag, ",omit") || !value.Field(i).IsZero()) {
				tidy(value.Field(i))
			}
		}
	case reflect.Slice:
		if value.IsNil() && value.CanSet() {
			value.Set(reflect.MakeSlice(value.Type(), 0, 0))
		}
		for i := range value.Len() {
			tidy(value.Index(i))
		}
	case reflect.Map:
		if value.IsNil() && value.CanSet() {
			value.Set(reflect.MakeMap(value.Type()))
		}
	}
}

// Documents writes objects as a YAML stream that kubectl and Git can take.
func Documents[T any](w io.Writer, objects []T) error {
	for i := range objects {
		if i > 0 {
			if _, err := io.WriteString(w, "---\n"); err != nil {
				return err
			}
		}
		if err := YAML.Encode(w, &objects[i]); err != nil {
			return err
		}
	}
	return nil
}
