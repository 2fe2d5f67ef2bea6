package record

import (
	"encoding/json"
	"errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/build"
)

// Decode parses a stored record of any format. Of a newer one it keeps only the format and the writer.
func Decode(raw []byte) (Record, error) {
	var header struct {
		Format int    `json:"format"`
		Writer string `json:"writer"`
	}
	if err := json.Unmarshal(raw, &header); err != nil {
		return Record{}, err
	}
	if header.Format > Format {
		return Record{Format: header.Format, Writer: header.Writer}, nil
	}
	var r Record
	if err := json.Unmarshal(raw, &r); err != nil {
		return Record{}, err
	}
	if r.Format < 1 || r.Applied != nil && (r.Applied.Version == "" || r.Applied.Spec.Namespace == "") {
		return Record{}, errors.New("fields are missing")
	}
	return r, nil
}

// fromFormat1 gives the fields of format 1 the meaning that they have now.
func fromFormat1(r Record) Record {
	// Format 1 opened the gate without a proof for a first --no-wait.
	r.GateOpen = r.GateOpen && r.Proven != nil
	if r.Rejected != nil && r.Proven != nil && len(Changed(r.Proven.Spec, r.Rejected.Spec)) == 0 {
		r.Rejected, r.Postponed = nil, &Postponement{Rejection: *r.Rejected, Tries: 1}
	}
	return r
}

// public is what anyone may know of a record. It holds no values, and no message that might quote one.
func (r Record) public() Record {
	bare := func(t Target) Target {
		t.Spec.Values, t.Digest = nil, ""
		return t
	}
	out := Record{Format: r.Format, Writer: r.Writer, Accepted: r.Accepted, Pause: r.Pause, GateOpen: r.GateOpen}
	out.Accepted.Values = nil
	if r.Applied != nil {
		out.Applied = &Applied{Target: bare(r.Applied.Target)}
	}
	if r.Proven.Same(r.Installed()) {
		out.Proven = new(bare(*r.Proven))
	}
	if r.Held != nil {
		out.Held = &addon.Finding{Code: r.Held.Code, Severity: r.Held.Severity, Object: r.Held.Object, Message: string(r.Held.Code)}
	}
	return out
}

// FromNewerBuild reports whether a newer addonctl wrote the record. This one must then leave the add-on alone.
func (r Record) FromNewerBuild() bool {
	return r.Format > Format || build.OlderThan(r.Writer)
}
