package doctor_test

import (
	"bytes"
	"context"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/manifests"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// scenario is a set-up with at most one root cause.
type scenario struct {
	name    string
	objects objects
	// on is the name of the object that the code must be raised on. Without it, the set-up is a healthy look-alike.
	on string
	// says are texts that the finding must hold, and never those that it must not.
	says, never []string
	// prepare adds what only a cluster gives.
	prepare func(*snapshot.Snapshot)
}

type scenarios map[addon.Code][]scenario

// scenarioSets are the sources of all scenarios. A test file adds its own in an init function, with register.
var scenarioSets = []func() scenarios{chainScenarios, policyScenarios, metricsScenarios, installScenarios, motionScenarios}

func register(sets ...func() scenarios) { scenarioSets = append(scenarioSets, sets...) }

func allScenarios() scenarios {
	all := scenarios{}
	for _, some := range scenarioSets {
		for code, list := range some() {
			all[code] = append(all[code], list...)
		}
	}
	return all
}

func says(texts ...string) []string { return texts }

func read(t require.TestingT, o objects) *snapshot.Snapshot {
	snapshots, err := manifests.Read(context.Background(), []string{"-"}, manifests.Options{Stdin: strings.NewReader(string(o))})
	require.NoError(t, err)
	return snapshots[0]
}

func (c scenario) snapshot(t require.TestingT) *snapshot.Snapshot {
	s := read(t, c.objects)
	if c.prepare != nil {
		c.prepare(s)
	}
	return s
}

// live makes the snapshot one of a cluster in which the kinds were listed.
func live(kinds ...snapshot.Kind) func(*snapshot.Snapshot) {
	return func(s *snapshot.Snapshot) {
		s.Live = true
		for _, kind := range kinds {
			s.Cover(snapshot.Key{Kind: kind})
		}
	}
}

func probe(name string, passed bool, detail string) func(*snapshot.Snapshot) {
	return func(s *snapshot.Snapshot) {
		s.Probes = map[string]snapshot.Probe{name: {Passed: passed, Detail: detail}}
	}
}

func problems(d doctor.Diagnosis) []addon.Finding {
	return slices.DeleteFunc(slices.Clone(d.Findings), func(f addon.Finding) bool { return f.Severity == addon.Info })
}

func requireSameWhenSaved(t *testing.T, s *snapshot.Snapshot) {
	t.Helper()
	var saved bytes.Buffer
	require.NoError(t, s.Save(&saved))
	require.Equal(t, doctor.Examine(s, ""), doctor.Examine(read(t, objects(saved.String())), ""), "after save and read")
}

func TestScenarios(t *testing.T) {
	for code, list := range allScenarios() {
		for _, c := range list {
			t.Run(string(code)+"/"+c.name, func(t *testing.T) {
				s := c.snapshot(t)
				requireSameWhenSaved(t, s)
				found := problems(doctor.Examine(s, ""))
				if c.on == "" {
					require.Empty(t, found)
					return
				}
				require.Len(t, found, 1)
				f := found[0]
				require.Equal(t, string(code)+" "+c.on, string(f.Code)+" "+f.Object.Name, f.Message)
				assert.NotEmpty(t, f.Remedy)
				text := string(f.Severity) + ": " + f.Message + "\n" + f.Detail + "\n" + f.Remedy + "$"
				for _, part := range c.says {
					assert.Contains(t, text, part)
				}
				for _, part := range c.never {
					assert.NotContains(t, text, part)
				}
			})
		}
	}
}

// header returns the values of a file's comment lines that have the name, such as "# expect: none".
func header(path, name string) (values []string) {
	for _, match := range regexp.MustCompile(`(?m)^# `+name+`: (.*\S)`).FindAllStringSubmatch(string(must(os.ReadFile(path))), -1) {
		values = append(values, match[1])
	}
	return values
}

// Each "# expect:" line is one warning or error. Each "# says:" line is a pattern that their messages or remedies must match.
func TestFilesGiveTheirExpectedFindings(t *testing.T) {
	paths := slices.Concat(must(filepath.Glob("testdata/*.yaml")), must(filepath.Glob("testdata/model/*.yaml")))
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var got, texts []string
			s := must(manifests.Read(t.Context(), []string{path}, manifests.Options{}))[0]
			for _, f := range problems(doctor.Examine(s, "")) {
				got = append(got, string(f.Code)+" "+f.Object.Kind+"/"+f.Object.Namespace+"/"+f.Object.Name)
				texts = append(texts, f.Message, f.Remedy)
			}
			if got == nil {
				got = []string{"none"}
			}
			assert.ElementsMatch(t, header(path, "expect"), got, texts)
			for _, pattern := range header(path, "says") {
				assert.Regexp(t, pattern, strings.Join(texts, "\n"))
			}
			requireSameWhenSaved(t, s)
		})
	}
}

func TestAVPAThatTheRecommenderTurnsDownIsNeverHealthy(t *testing.T) {
	for want, v := range map[string]objects{
		"the recommender says: forbidden": vpa("Deployment").unsupported("forbidden"),
		"the recommender has no recommendation for it": vpa("Deployment").with(recommended,
			`status: {conditions: [{type: RecommendationProvided, status: "False"}]}`),
	} {
		object := doctor.Examine(read(t, deployment("")+v), "").Objects[0]
		assert.Equal(t, "Unclear: "+want, string(object.State)+": "+object.Reason)
	}
}

func TestALeaseWhoseRolesAreNotSeenIsSkipped(t *testing.T) {
	const name = "vpa-recommender"
	status := `{apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers/status], verbs: [patch]}`
	dump := deployment("") + vpa("Deployment") + component(name, "--leader-elect") + grant(name, name, listRule+", "+status)
	assert.Contains(t, doctor.Examine(read(t, dump), "").Skipped, addon.Skipped{
		Code: addon.RecommenderAccessDenied, Why: "the input does not show the Roles for the Lease kube-system/vpa-recommender-lease",
	})
}

// topics name the files that hold doctor's codes, addon/codes_TOPIC.go, and their pages, docs/findings/TOPIC.md.
var topics = []string{"doctor", "metrics", "manifests", "keda"}

func topicFiles(pattern string) (paths []string) {
	for _, topic := range topics {
		paths = append(paths, must(filepath.Glob(strings.Replace(pattern, "TOPIC", topic, 1)))...)
	}
	return paths
}

func declaredCodes(t *testing.T) (codes []addon.Code) {
	t.Helper()
	for _, path := range topicFiles("../addon/codes_TOPIC.go") {
		ast.Inspect(must(parser.ParseFile(token.NewFileSet(), path, nil, 0)), func(node ast.Node) bool {
			if spec, ok := node.(*ast.ValueSpec); ok {
				codes = append(codes, addon.Code(spec.Names[0].Name))
			}
			return true
		})
	}
	require.NotEmpty(t, codes)
	return codes
}

func TestEveryCodeHasDocsACaseAndALookAlike(t *testing.T) {
	docs, all := "", allScenarios()
	for _, path := range topicFiles("../docs/findings/TOPIC.md") {
		docs += string(must(os.ReadFile(path)))
	}
	for _, code := range declaredCodes(t) {
		assert.True(t, regexp.MustCompile(`(?m)^## `+string(code)+`\s*$`).MatchString(docs), "%s has no section", code)
		assert.True(t, slices.ContainsFunc(all[code], func(c scenario) bool { return c.on != "" }), "%s has no case", code)
		assert.True(t, slices.ContainsFunc(all[code], func(c scenario) bool { return c.on == "" }), "%s has no look-alike", code)
	}
}

func TestEveryCheckIsSkippedWithoutItsInput(t *testing.T) {
	d := doctor.Examine(read(t, doc("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}")), "")
	assert.Empty(t, d.Findings)
	for _, code := range declaredCodes(t) {
		// These two need no more than any one object.
		if code != addon.APIRemoved && code != addon.ObjectDuplicated {
			assert.True(t, slices.ContainsFunc(d.Skipped, func(s addon.Skipped) bool { return s.Code == code && s.Why != "" }), code)
		}
	}
}

func withoutLines(d doctor.Diagnosis) doctor.Diagnosis {
	for i := range d.Findings {
		d.Findings[i].Line = 0
	}
	return d
}

func TestOrderDoesNotMatterAndAnyPartCanBeExamined(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		require.NoError(t, seed.Set("1"))
	}
	var all []scenario
	byCode := allScenarios()
	for _, code := range declaredCodes(t) {
		// Of two objects with one name, the later counts.
		if code != addon.ObjectDuplicated {
			all = append(all, byCode[code]...)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		c := all[rapid.IntRange(0, len(all)-1).Draw(t, "scenario")]
		want := withoutLines(doctor.Examine(c.snapshot(t), ""))
		documents := rapid.Permutation(strings.Split(string(c.objects), "---\n")[1:]).Draw(t, "order")
		c.objects = objects(strings.Join(documents, "---\n"))
		require.Equal(t, want, withoutLines(doctor.Examine(c.snapshot(t), "")))

		c.objects = objects(strings.Join(documents[:rapid.IntRange(1, len(documents)).Draw(t, "kept")], "---\n"))
		s := c.snapshot(t)
		for _, f := range doctor.Examine(s, "").Findings {
			require.NotEmpty(t, f.Remedy, f.Code)
			require.NotContains(t, f.Message+f.Remedy, "%!")
		}
		for key := range s.VPAs {
			_, err := doctor.Explain(s, key)
			require.NoError(t, err)
		}
	})
}
