// Command krew prints the Krew manifest for the release archives that it is given. "make dist" runs it.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
)

var manifest = template.Must(template.New("").Parse(`apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: addon
spec:
  version: v{{ .Version }}
  homepage: {{ printf "%q" .Home }}
  shortDescription: Install add-ons and prove that they work
  description: |
    Installs VPA, metrics-server, KEDA or any Helm chart, proves that it works,
    and keeps it working. It also diagnoses autoscalers and right-sizes requests.
  platforms:
{{- range .Archives }}
    - selector:
        matchLabels: {os: {{ .OS }}, arch: {{ .Arch }}}
      uri: {{ printf "%q" .URI }}
      sha256: "{{ .Sum }}"
      bin: {{ .Program }}
      files:
        - {from: {{ .Program }}, to: .}
        - {from: THIRD_PARTY_NOTICES.txt, to: .}
{{- end }}
`))

type release struct {
	Version, Home string
	Archives      []archive
}

type archive struct{ OS, Arch, URI, Sum, Program string }

func main() {
	var r release
	flag.StringVar(&r.Version, "version", "", "the `VERSION` of the release, without a v")
	flag.StringVar(&r.Home, "home", "", "the `URL` of the repository on GitHub, whose release has the archives")
	flag.Parse()
	if err := r.print(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "krew:", err)
		os.Exit(1)
	}
}

var archiveName = regexp.MustCompile(`_([a-z]+)_([a-z0-9]+)\.(tar\.gz|zip)$`)

func (r release) print(paths []string) error {
	for _, path := range paths {
		match := archiveName.FindStringSubmatch(path)
		if match == nil {
			return fmt.Errorf("%s is not named as a release archive is", path)
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		a := archive{OS: match[1], Arch: match[2], Sum: fmt.Sprintf("%x", sha256.Sum256(content)), Program: "kubectl-addon"}
		a.URI = fmt.Sprintf("%s/releases/download/v%s/%s", strings.TrimSuffix(r.Home, "/"), r.Version, filepath.Base(path))
		if a.OS == "windows" {
			a.Program += ".exe"
		}
		r.Archives = append(r.Archives, a)
	}
	return manifest.Execute(os.Stdout, r)
}
