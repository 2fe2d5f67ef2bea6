package output

import (
	"encoding/json"
	"errors"
	"io"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/lifecycle/report"
)

func findingsOf(err error) []addon.Finding {
	if failure, ok := errors.AsType[*report.FindingError](err); ok {
		return []addon.Finding{failure.Finding}
	}
	return nil
}

// Failure adds an error, as a finding if it has one.
func (t *Text) Failure(err error) {
	if findings := findingsOf(err); len(findings) > 0 {
		t.Findings(findings)
		return
	}
	t.Paragraph()
	t.Error(err.Error())
}

// EncodeFailure writes one document with the keys "findings" and "error", beside those of the result if there is one.
func EncodeFailure[T any](w io.Writer, format Format, result *T, failure error) error {
	fields := map[string]json.RawMessage{}
	var own struct {
		Findings []addon.Finding `json:"findings"`
		Error    string          `json:"error"`
	}
	if result != nil {
		if err := errors.Join(convert(result, &fields), convert(result, &own)); err != nil {
			return err
		}
	}
	own.Findings, own.Error = append(findingsOf(failure), own.Findings...), phrase.Message(failure.Error())
	if err := convert(&own, &fields); err != nil {
		return err
	}
	return format.Encode(w, &fields)
}

func convert(from, to any) error {
	encoded, err := marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, to)
}
