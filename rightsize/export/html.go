package export

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"
	"slices"

	"addonctl.dev/addonctl/rightsize"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// HTML writes one page that needs no other file. Its policy lets it run only its own script, and request nothing.
func HTML(w io.Writer, clusters []Cluster) error {
	// It is parsed here, so that no other command pays for it.
	parsed, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	return errors.Join(parsed.Execute(out, newPage(clusters)), out.Flush())
}

// page is what the template shows.
type page struct {
	Policy string
	Style  template.CSS
	Script template.JS

	Taken, Tally, Blind string
	Cards               []card
	Problems            []string
	// Namespaces has the header first.
	Namespaces [][]string
	Verdicts   []verdict
	Rows       []row
}

// card is one headline figure.
type card struct{ Title, Figure, Detail string }

type verdict struct {
	Name  rightsize.Verdict
	Words string
	Count int
}

// row is one workload.
type row struct {
	*rightsize.Workload
	Place, Words, History string
	// Rank is the position in the report.
	Rank      int
	Resources []resourceCell
}

type resourceCell struct {
	Title, Change string
	Amount        int64
	Bars          []bar
}

// bar compares one request with its target.
type bar struct {
	Container, Request, Target, Advice string
	// The widths are percentages of the larger of the two.
	RequestWidth, TargetWidth int64
	Remarks                   []string
}

func newPage(clusters []Cluster) *page {
	digest := sha256.Sum256([]byte(pageScript))
	p := &page{
		Policy: "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" +
			base64.StdEncoding.EncodeToString(digest[:]) + "'",
		Style: template.CSS(pageStyle), Script: template.JS(pageScript), Blind: Blind,
	}
	all := &rightsize.Report{}
	for _, c := range clusters {
		p.addProblems(c)
		if c.Report != nil {
			p.addRows(c)
			merge(all, c)
			p.Taken = c.Report.Taken.UTC().Format(dateLayout)
		}
	}
	// Across clusters too, the gravest come first.
	slices.SortStableFunc(p.Rows, func(a, b row) int {
		return cmp.Compare(slices.Index(rightsize.Verdicts, a.Verdict), slices.Index(rightsize.Verdicts, b.Verdict))
	})
	for i := range p.Rows {
		p.Rows[i].Rank = i
	}
	for _, name := range rightsize.Verdicts {
		if count := all.Count(name); count > 0 {
			p.Verdicts = append(p.Verdicts, verdict{name, verdictWords[name], count})
		}
	}
	p.Tally, p.Cards, p.Namespaces = Tally(all), cards(all), Namespaces(all).Trimmed()
	return p
}

// within puts the name of a cluster, if it has one, before a text.
func (c Cluster) within(text string) string {
	if c.Context == "" {
		return oneLine(text)
	}
	return oneLine(c.Context + " / " + text)
}

func merge(all *rightsize.Report, c Cluster) {
	r := c.Report
	all.Workloads = append(all.Workloads, r.Workloads...)
	for _, n := range r.Namespaces {
		n.Name = c.within(n.Name)
		all.Namespaces = append(all.Namespaces, n)
	}
	all.Requested, all.Total = all.Requested.Plus(r.Requested), all.Total.Plus(r.Total)
	if r.FreedPerMonth != nil {
		all.FreedPerMonth = cmp.Or(all.FreedPerMonth, new(0.0))
		*all.FreedPerMonth += *r.FreedPerMonth
	}
}

func (p *page) addProblems(c Cluster) {
	if c.Report == nil {
		p.Problems = append(p.Problems, c.within("not read, and not in the totals: "+c.Error))
		return
	}
	for _, why := range c.Report.Unread {
		p.Problems = append(p.Problems, c.within("incomplete: "+why))
	}
	for _, f := range c.Report.Findings {
		p.Problems = append(p.Problems, c.within(fmt.Sprintf("%s (%s): %s", f.Object, f.Code, f.Message)))
	}
}

var titles = map[rightsize.Resource]string{rightsize.CPU: "CPU", rightsize.Memory: "Memory"}

func cards(r *rightsize.Report) []card {
	all := []card{{
		Title: "Workloads in need", Figure: fmt.Sprint(r.Count(rightsize.OOMKilled) + r.Count(rightsize.Short)),
		Detail: "were OOM-killed, or request less than they need",
	}}
	for _, name := range rightsize.Resources {
		all = append(all, card{
			Title: titles[name] + " requests", Figure: change(name, r.Total, r.Requested),
			Detail: fmt.Sprintf("from %s to %s, with all advice taken", total(name, r.Requested), total(name, r.Requested.Plus(r.Total))),
		})
	}
	if r.FreedPerMonth != nil {
		all = append(all, card{Title: "Requests freed", Figure: money(r.FreedPerMonth) + " a month", Detail: NotABill})
	}
	return all
}

func (p *page) addRows(c Cluster) {
	for i := range c.Report.Workloads {
		w := &c.Report.Workloads[i]
		added := row{Workload: w, Place: c.within(w.Object.Namespace), Words: verdictWords[w.Verdict], History: history(w)}
		for _, name := range rightsize.Resources {
			cell := resourceCell{Title: titles[name], Amount: w.Total.Of(name)}
			if cell.Amount != 0 {
				cell.Change = signed(name, w.Total)
			}
			for _, container := range running(w) {
				cell.Bars = append(cell.Bars, barOf(w, container, name))
			}
			added.Resources = append(added.Resources, cell)
		}
		p.Rows = append(p.Rows, added)
	}
}

func barOf(w *rightsize.Workload, c *rightsize.Container, name rightsize.Resource) bar {
	request, target := c.Requests[name], c.Target[name]
	larger := max(request, target, 1)
	b := bar{
		Container: c.Name, Request: size(c.Requests, name), Remarks: remarks(w, c, name),
		RequestWidth: 100 * request / larger, TargetWidth: 100 * target / larger,
	}
	if target > 0 {
		b.Target = size(c.Target, name)
	}
	if _, advised := c.Advice[name]; advised {
		b.Advice = size(c.Advice, name)
	}
	return b
}
