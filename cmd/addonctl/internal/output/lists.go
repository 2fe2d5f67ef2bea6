package output

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Catalog is what list prints.
type Catalog struct {
	// KubernetesVersion is empty when no cluster was asked.
	KubernetesVersion string         `json:"kubernetesVersion"`
	Addons            []report.Offer `json:"addons"`
	// Mirror is set with --registry.
	Mirror []ImageCopy `json:"mirror,omitempty"`
}

// ImageCopy is an image, and where a mirror must hold it.
type ImageCopy struct {
	Source string `json:"source"`
	Target string `json:"target"`
}

// Images lists each image once.
func (c *Catalog) Images() []string {
	var images []string
	for _, offer := range c.Addons {
		images = append(images, offer.Images...)
	}
	slices.Sort(images)
	return slices.Compact(images)
}

// Catalog adds a row for each add-on.
func (t *Text) Catalog(catalog *Catalog) {
	var rows [][]string
	for _, offer := range catalog.Addons {
		enabled, fits := "", offer.Version
		if catalog.KubernetesVersion != "" {
			enabled, fits = yesOrNo(offer.Enabled), cmp.Or(fits, "none")
		}
		rows = append(rows, []string{offer.Name, enabled, offer.Installed, fits, strings.Join(offer.Versions, ", "), offer.Summary})
	}
	t.Table([]string{"NAME", "ENABLED", "INSTALLED", "FOR " + catalog.KubernetesVersion, "VERSIONS", "SUMMARY"}, rows)
}

// Images adds a line for each image, with its place in the mirror if there is one.
func (t *Text) Images(catalog *Catalog) {
	for _, image := range catalog.Mirror {
		t.Line("%s %s", image.Source, image.Target)
	}
	if catalog.Mirror == nil {
		for _, image := range catalog.Images() {
			t.Line("%s", image)
		}
	}
}

// History is what history prints.
type History struct {
	Addon     string            `json:"addon"`
	Revisions []report.Revision `json:"revisions"`
}

// History adds a row for each revision.
func (t *Text) History(history *History) {
	if len(history.Revisions) == 0 {
		t.Line("%s has no history in this cluster.", history.Addon)
	}
	var rows [][]string
	for _, r := range history.Revisions {
		changed := phrase.Some(r.Changed)
		if strings.HasSuffix(r.Reason, " "+changed) {
			changed = "" // The reason has said it.
		}
		rows = append(rows, []string{strconv.Itoa(r.Revision), moment(r.Time), r.Status, r.Version, r.KubernetesVersion, r.By, r.Reason, changed})
	}
	// A reason can be a whole error, so this table is fitted in a pipe too.
	const widthInAPipe = 120
	header := []string{"REVISION", "TIME", "STATUS", "VERSION", "KUBERNETES", "BY", "REASON", "CHANGED"}
	t.tableWithin(cmp.Or(t.stream.Width, widthInAPipe), header, rows, nil)
}

// Backups is what backup list prints.
type Backups struct {
	Backups []report.Backup `json:"backups"`
}

// Backups adds a row for each backup, and then what is wrong with the damaged ones.
func (t *Text) Backups(list *Backups) {
	if len(list.Backups) == 0 {
		t.Line("This cluster has no backups.")
	}
	var rows [][]string
	var damages []addon.Finding
	for _, b := range list.Backups {
		objects, note := strconv.Itoa(len(b.Objects)), ""
		if b.Damage != nil {
			damages, note = append(damages, *b.Damage), "damaged"
			if b.Damage.Severity == addon.Error {
				objects = "?"
			}
		}
		rows = append(rows, []string{b.ID, b.Addon, moment(b.Time), objects, yesOrNo(b.Kept), note, b.Reason})
	}
	t.Table([]string{"ID", "ADD-ON", "TIME", "OBJECTS", "PERMANENT", "NOTE", "REASON"}, rows)
	t.Findings(damages)
}

// Backup is what backup show prints.
type Backup struct {
	Backup report.Backup `json:"backup"`
	// Objects are Kubernetes objects of any kind.
	Objects []map[string]any `json:"objects"`
}

// Backup adds the saved objects as a YAML stream, below a comment that describes them.
func (t *Text) Backup(saved *Backup) {
	b := saved.Backup
	t.Line("# Backup %s of %s, made at %s: %s", b.ID, b.Addon, moment(b.Time), b.Reason)
	t.Line("# %s. The data of Secrets is hidden here, and a restore brings it back.", phrase.Count(len(saved.Objects), "object"))
	var stream strings.Builder
	if err := Documents(&stream, saved.Objects); err != nil {
		t.Line("# %v", err)
	}
	t.buffer.WriteString(stream.String()) // YAML has its own escapes.
}

func yesOrNo(truth bool) string {
	if truth {
		return "yes"
	}
	return "no"
}
