package command

import (
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/internal/build"
)

// releaseTag leaves out the pseudo-version of an untagged commit, which sorts below every release: records would
// take such a build for an old one.
var releaseTag = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[a-z]+(\.?\d{1,4})?)?$`)

// ChooseVersion takes the version that the linker set, or else the module's release tag, or else that of the source.
func ChooseVersion(linked string, info *debug.BuildInfo, source string) string {
	switch {
	case linked != "":
		return strings.TrimPrefix(linked, "v")
	case info != nil && releaseTag.MatchString(info.Main.Version):
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return source
}

type versionInfo struct {
	Version string `json:"version"`
	// Module is the version that Go recorded, which names the commit.
	Module   string         `json:"module,omitempty"`
	Go       string         `json:"go"`
	Platform string         `json:"platform"`
	Addons   []addonVersion `json:"addons"`
}

type addonVersion struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// AutoFrom is the first Kubernetes on which "auto" takes this version.
	AutoFrom string `json:"autoFrom,omitempty"`
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Show this build and its catalogue",
		Example: `  addonctl version`,
		Args:    atMost(0),
		RunE: func(*cobra.Command, []string) error {
			v := &versionInfo{Version: build.Version, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
			if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
				v.Module = info.Main.Version
			}
			for _, definition := range a.catalog {
				for _, version := range definition.Versions {
					v.Addons = append(v.Addons, addonVersion{definition.Name, version.Number, version.AutoFrom})
				}
			}
			return show(a, operation[versionInfo]{view: output.View[versionInfo]{Text: renderVersion}}, v, nil, nil)
		},
	}
}

func renderVersion(t *output.Text, v *versionInfo) {
	t.Line("addonctl %s (%s)", v.Version, strings.Join(strings.Fields(v.Module+" "+v.Go+" "+v.Platform), ", "))
	var rows [][]string
	for _, a := range v.Addons {
		rows = append(rows, []string{a.Name, a.Version, a.AutoFrom})
	}
	t.Table([]string{"ADD-ON", "VERSION", "DEFAULT FROM KUBERNETES"}, rows)
}
