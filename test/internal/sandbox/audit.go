package sandbox

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"time"
)

// Write is one request of the audit log that could change the cluster.
type Write struct {
	Verb      string    `json:"verb"`
	URI       string    `json:"requestURI"`
	UserAgent string    `json:"userAgent"`
	Time      time.Time `json:"requestReceivedTimestamp"`
	Object    struct {
		Resource, Subresource, Namespace, Name string
	} `json:"objectRef"`
	Response struct{ Code int } `json:"responseStatus"`
}

// DryRun reports whether the request was one.
func (w Write) DryRun() bool { return strings.Contains(w.URI, "dryRun=") }

// Changes reports whether the request was meant to change something: it is no dry run, and no review.
func (w Write) Changes() bool { return !w.DryRun() && !strings.HasSuffix(w.Object.Resource, "reviews") }

// String suits the message of a failed assertion.
func (w Write) String() string { return w.Verb + " " + w.URI + " " + w.Object.Name }

// Writes reads the audit log from a time on.
func (c *Cluster) Writes(since time.Time) ([]Write, error) {
	log, err := os.ReadFile(c.path("audit.log"))
	var writes []Write
	for line := range bytes.Lines(log) {
		var w Write
		// The last line may be half written.
		if json.Unmarshal(line, &w) == nil && !w.Time.Before(since) {
			writes = append(writes, w)
		}
	}
	return writes, err
}
