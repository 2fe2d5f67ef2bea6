package output

import (
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/internal/document"
	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/internal/phrase"
)

// These are the parts of SARIF 2.1.0 that code hosts show on a pull request.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name    string      `json:"name"`
				Version string      `json:"version"`
				Rules   []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifRule struct {
		ID               addon.Code `json:"id"`
		ShortDescription sarifText  `json:"shortDescription"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifResult `json:"toolExecutionNotifications"`
	}
	sarifResult struct {
		RuleID    addon.Code      `json:"ruleId,omitempty"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

var sarifLevels = map[addon.Severity]string{addon.Error: "error", addon.Warning: "warning", addon.Info: "note"}

// SARIF writes the findings as results, and what could not be read as notifications.
func SARIF(w io.Writer, d *doctor.Diagnosis) error {
	run := sarifRun{Invocations: []sarifInvocation{{Successful: true}}}
	driver := &run.Tool.Driver
	driver.Name, driver.Version = "addonctl", build.Version
	for _, f := range d.Findings {
		driver.Rules = append(driver.Rules, sarifRule{f.Code, sarifText{string(f.Code)}})
		text := objectName(f.Object) + ": " + phrase.Message(f.Message)
		if f.Detail != "" {
			text += "\n" + f.Detail
		}
		if f.Remedy != "" {
			text += "\nFix: " + f.Remedy
		}
		run.Results = append(run.Results, sarifResult{f.Code, sarifLevels[f.Severity], sarifMessage(text), sarifLocations(f)})
	}
	driver.Rules = ordered.Distinct(driver.Rules)
	for _, skipped := range d.Skipped {
		if skipped.Code == doctor.InputUnread {
			notice := sarifResult{Level: "warning", Message: sarifMessage("Skipped " + skipped.Why)}
			run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, notice)
		}
	}
	return JSON.Encode(w, &sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// sarifMessage keeps text from a manifest from becoming a link, which SARIF writes as [text](target).
func sarifMessage(text string) sarifText { return sarifText{strings.ReplaceAll(text, "](", `\](`)} }

// sarifLocations names a file from the working directory if it lies there, as code hosts expect.
func sarifLocations(f addon.Finding) []sarifLocation {
	if f.File == "" || f.File == document.Stdin {
		return nil
	}
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(f.File))}
	if filepath.IsAbs(f.File) {
		here, _ := os.Getwd()
		if relative, err := filepath.Rel(here, f.File); err == nil && filepath.IsLocal(relative) {
			uri.Path = filepath.ToSlash(relative)
		} else {
			uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
		}
	}
	var location sarifLocation
	location.Physical.Artifact.URI, location.Physical.Region.StartLine = uri.String(), f.Line
	return []sarifLocation{location}
}
