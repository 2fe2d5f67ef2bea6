package export

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strings"

	"addonctl.dev/addonctl/rightsize"
)

// Markdown writes a document for a pull request or a wiki, with tables as GitHub and GitLab take them.
func Markdown(w io.Writer, clusters []Cluster) error {
	// The writer keeps its first error for Flush.
	m := markdown{bufio.NewWriter(w)}
	m.line("# Right-sizing report")
	for _, c := range clusters {
		if c.Context != "" {
			m.line("\n## %s", c.Context)
		}
		if c.Report == nil {
			m.line("\n**Not read:** %s", c.Error)
		} else {
			m.report(c.Report)
		}
	}
	m.line("\n%s", Blind)
	return m.Flush()
}

type markdown struct{ *bufio.Writer }

func (m markdown) report(r *rightsize.Report) {
	m.line("\nOn %s: %s.", r.Taken.UTC().Format(dateLayout), Tally(r))
	m.line("%s", strings.TrimSpace(Outcome(r)+" "+Worth(r)))
	m.table(Namespaces(r))
	m.table(Workloads(r))
	if len(r.Findings)+len(r.Unread) > 0 {
		m.line("\n**Problems**\n")
	}
	for _, f := range r.Findings {
		m.line("- %s %s, %s: %s", string(f.Severity), string(f.Code), f.Object.String(), f.Message)
	}
	for _, why := range r.Unread {
		m.line("- Incomplete: %s", why)
	}
}

const dateLayout = "2006-01-02 15:04 UTC"

func (m markdown) table(t *Table) {
	if len(t.Rows) == 0 {
		return
	}
	m.line("")
	for i, cells := range t.Trimmed() {
		m.line(strings.Repeat("| %s ", len(cells))+"|", cells...)
		if i == 0 {
			m.line(strings.Repeat("|---", len(cells)) + "|")
		}
	}
	if len(t.Footnotes) > 0 {
		m.line("")
	}
	for i, footnote := range t.Footnotes {
		m.line(fmt.Sprintf("- \\[%d\\] %%s", i+1), footnote)
	}
}

// line is the one way for text to reach the document. Only the layout is Markdown.
func (m markdown) line(layout string, texts ...string) {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = entities.Replace(markup.ReplaceAllString(oneLine(text), `\$0`))
	}
	_, _ = fmt.Fprintf(m, layout+"\n", escaped...)
}

var (
	// markup matches a footnote's mark too, whose brackets must not make a link.
	markup   = regexp.MustCompile("[\\\\`*_\\[\\]|~#$]")
	entities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "://", `\://`, "www.", `www\.`)
)
