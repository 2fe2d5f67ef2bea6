// Package export lays a right-sizing report out for people and spreadsheets: as tables, CSV, Markdown and HTML.
package export

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/rightsize"
)

// Cluster is one part of a document.
type Cluster struct {
	// Context is empty in a document on one cluster.
	Context string
	// Report is nil if the cluster could not be read. Error then says why.
	Report *rightsize.Report
	Error  string
}

// The sentences that go with the numbers in every layout.
const (
	Blind    = "The numbers cannot know throttling, latency, JVM heaps or monthly peaks."
	NotABill = "That is not a bill: nothing is saved until a node goes."
)

var verdictWords = map[rightsize.Verdict]string{
	rightsize.OOMKilled: "OOM-killed", rightsize.Short: "short", rightsize.Oversized: "oversized", rightsize.AtFloor: "at floor",
	rightsize.Held: "withheld", rightsize.Fits: "fits", rightsize.Unmeasured: "no recommendation", rightsize.Unobserved: "no VPA",
}

// Tally counts the workloads by verdict: "3 workloads (short 1, fits 2)".
func Tally(r *rightsize.Report) string {
	var parts []string
	for _, verdict := range rightsize.Verdicts {
		if count := r.Count(verdict); count > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", verdictWords[verdict], count))
		}
	}
	if len(parts) == 0 {
		return "no workloads"
	}
	return fmt.Sprintf("%s (%s)", phrase.Count(len(r.Workloads), "workload"), strings.Join(parts, ", "))
}

// Outcome says what all the advice would do to the requests.
func Outcome(r *rightsize.Report) string {
	if r.Total == (rightsize.Sum{}) {
		return "The total of the requests would not change."
	}
	return fmt.Sprintf("With all advice taken, requests change by %s of CPU and %s of memory.",
		change(rightsize.CPU, r.Total, r.Requested), change(rightsize.Memory, r.Total, r.Requested))
}

// Worth prices the outcome. It is empty for a report without prices.
func Worth(r *rightsize.Report) string {
	switch {
	case r.FreedPerMonth == nil:
		return ""
	case *r.FreedPerMonth < 0:
		return fmt.Sprintf("Requests freed: none; those added are worth %.2f a month at your prices. That is not a bill.", -*r.FreedPerMonth)
	default:
		return fmt.Sprintf("Requests freed: %.2f a month at your prices. %s", *r.FreedPerMonth, NotABill)
	}
}

// total writes a sum in the unit that people think in: "2.64 cores", "300 MiB".
func total(name rightsize.Resource, sum rightsize.Sum) string {
	amount := float64(sum.Of(name))
	switch {
	case name == rightsize.CPU && math.Abs(amount) == 1000:
		return decimals(amount/1000, 0) + " core"
	case name == rightsize.CPU && math.Abs(amount) < 1000:
		return decimals(amount/1000, 3) + " cores"
	case name == rightsize.CPU:
		return decimals(amount/1000, 2) + " cores"
	case math.Abs(amount) < 1<<30:
		return decimals(amount/(1<<20), 0) + " MiB"
	default:
		return decimals(amount/(1<<30), 2) + " GiB"
	}
}

func decimals(number float64, places int) string {
	scale := math.Pow10(places)
	return strconv.FormatFloat(math.Round(number*scale)/scale, 'f', -1, 64)
}

// signed is total for a change.
func signed(name rightsize.Resource, sum rightsize.Sum) string {
	if sum.Of(name) > 0 {
		return "+" + total(name, sum)
	}
	return total(name, sum)
}

// change is signed with its share of what is requested: "-2.64 cores (-88%)".
func change(name rightsize.Resource, sum, requested rightsize.Sum) string {
	if sum.Of(name) == 0 || requested.Of(name) == 0 {
		return signed(name, sum)
	}
	return fmt.Sprintf("%s (%+.0f%%)", signed(name, sum), 100*float64(sum.Of(name))/float64(requested.Of(name)))
}

func money(amount *float64) string {
	if amount == nil {
		return ""
	}
	return fmt.Sprintf("%.2f", *amount)
}

// size writes a container's request, target or advice.
func size(amounts rightsize.Amounts, name rightsize.Resource) string {
	amount, set := amounts[name]
	if !set {
		return "unset"
	}
	// A target in bytes is unreadable, and a request such as 500M must be found again in its manifest.
	const longestRound = len("262144k")
	if exact := rightsize.Quantity(name, amount); len(exact) < longestRound {
		return exact
	}
	return snapshot.Format(name, amount)
}

// step is the request with what should become of it: "1 → 120m", "1 (target 120m)" where that is withheld, or just "1".
func step(c *rightsize.Container, name rightsize.Resource) string {
	switch _, advised := c.Advice[name]; {
	case advised:
		return size(c.Requests, name) + " → " + size(c.Advice, name)
	case c.Withheld[name].Reason.Objects():
		return fmt.Sprintf("%s (target %s)", size(c.Requests, name), size(c.Target, name))
	default:
		return size(c.Requests, name)
	}
}

// remarks are what a reader must know about one resource of a container.
func remarks(w *rightsize.Workload, c *rightsize.Container, name rightsize.Resource) (all []string) {
	switch withheld := c.Withheld[name]; {
	case withheld.Reason.Objects():
		all = append(all, "withheld: "+withheld.Message)
	case withheld.Reason == rightsize.NoTarget && !plainlyUnmeasured(w):
		all = append(all, withheld.Message)
	}
	all = append(all, c.NotesOn(name)...)
	if c.Template != nil && c.Template[name] != c.Requests[name] {
		all = append(all, "this is the request of the running pods; the template has "+size(c.Template, name))
	}
	return all
}

// plainlyUnmeasured reports whether the verdict already says why a workload has no target.
func plainlyUnmeasured(w *rightsize.Workload) bool {
	return w.Verdict == rightsize.Unmeasured || w.Verdict == rightsize.Unobserved && w.Source.Obstacle == nil && len(w.Source.VPAs) == 0
}

func history(w *rightsize.Workload) string {
	if w.VPA == "" {
		return ""
	}
	return fmt.Sprintf("%.1fd %s", w.HistoryDays, w.Confidence)
}

// oneLine replaces the characters that would break a line, steer a terminal or turn the text around.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}
