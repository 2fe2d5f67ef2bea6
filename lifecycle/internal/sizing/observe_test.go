package sizing

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/rightsize"
)

const doctorCases = "../../../doctor/testdata"

func readCase(t *testing.T, name string) *snapshot.Snapshot {
	s, err := snapshot.Read([]string{filepath.Join(doctorCases, name+".yaml")}, nil, "")
	require.NoError(t, err)
	return s
}

func read(t *testing.T, manifest string) *snapshot.Snapshot {
	s, err := snapshot.Read([]string{"-"}, strings.NewReader("# YAML\n"+manifest), "")
	require.NoError(t, err)
	return s
}

func outcomes(s *snapshot.Snapshot) (lines []string) {
	for _, o := range planObservations(s, rightsize.Scope{}) {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s: %s %s", o.Object.Kind, o.Object.Name, o.Outcome, o.Reason)))
	}
	return lines
}

func TestEveryChainOfDoctorsCasesGetsAVPAThatWorksOrAReason(t *testing.T) {
	files, err := filepath.Glob(doctorCases + "/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	chainCodes := []addon.Code{
		addon.TargetNotFound, addon.TargetNotScalable, addon.TargetHasScalableParent, addon.TargetSelectorEmpty, addon.OwnerChainBroken,
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".yaml")
		t.Run(name, func(t *testing.T) {
			s := readCase(t, name)
			for _, o := range planObservations(s, rightsize.Scope{}) {
				assert.False(t, o.Outcome == report.Created && len(o.source.VPAs) > 0, "%s would get a second VPA", o.Object)
			}
			s.VPAs = snapshot.Table[*snapshot.VPA]{}
			var served []*snapshot.Pod
			for _, o := range planObservations(s, rightsize.Scope{}) {
				t.Log(o.Object, o.Outcome, o.Reason, o.Remedy)
				served = append(served, o.source.Pods...)
				if o.Outcome != report.Created {
					assert.Equal(t, report.LeftOut, o.Outcome)
					assert.NotEmpty(t, o.Reason, o.Object)
					continue
				}
				// A VPA that acts is held to more than one that is Off.
				key := snapshot.Key{Kind: snapshot.KindVPA, Namespace: o.Object.Namespace, Name: o.VPA}
				s.VPAs[key] = &snapshot.VPA{Meta: snapshot.Meta{Key: key}, Target: &o.source.Target, HasUpdatePolicy: true, Mode: modeRecreate}
			}
			for _, f := range doctor.Examine(s, "").Findings {
				broken := f.Object.Kind == VPAKind.Kind && f.Severity == addon.Error && slices.Contains(chainCodes, f.Code)
				assert.False(t, broken, "%+v", f)
			}
			assert.ElementsMatch(t, slices.DeleteFunc(s.Pods.Sorted(), func(p *snapshot.Pod) bool { return !p.Active() }), served)
		})
	}
}

func deployment(metadata string) string {
	return fmt.Sprintf(`
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, %s},
 spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app}]}}}}
---`, metadata)
}

func vpaOn(kind, metadata, mode string) string {
	return fmt.Sprintf(`
{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: v, %s},
 spec: {targetRef: {apiVersion: apps/v1, kind: %s, name: web}, updatePolicy: {updateMode: %q}}}
---`, metadata, kind, mode)
}

const (
	ourLabel   = "labels: {" + Label + ": " + Observed + "}"
	ownedByApp = "ownerReferences: [{apiVersion: example.com/v1, kind: App, name: shop, uid: '1', controller: true}]"
)

func appKind(subresources, fields string) string {
	return `
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: apps.example.com},
 spec: {group: example.com, scope: Namespaced, names: {kind: App, plural: apps},
  versions: [{name: v1, served: true, storage: true, subresources: {` + subresources + `}}]}}
---
{apiVersion: example.com/v1, kind: App, metadata: {name: shop}, ` + fields + `}
---`
}

func TestWhatObserveDoesForAWorkload(t *testing.T) {
	const scale = "scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .status.selector}"
	scalable := appKind(scale, "spec: {replicas: 2}, status: {selector: app=web}") + deployment(ownedByApp)
	for name, c := range map[string]struct{ objects, want string }{
		"a Deployment":              {deployment(""), "Deployment web: Created"},
		"one with a VPA":            {deployment("") + vpaOn("Deployment", "", "Recreate"), "Deployment web: Unchanged"},
		"below an owner with scale": {scalable, "App shop: Created"},
		"below an owner without":    {appKind("", "spec: {}") + deployment(ownedByApp), "Deployment web: Created"},
		"below an unknown owner":    {deployment(ownedByApp), "Deployment web: LeftOut Its topmost owner is not known"},
		"below a scale without a selector": {
			appKind(scale, "spec: {replicas: 2}, status: {replicas: 2}") + deployment(ownedByApp),
			"App shop: LeftOut VPA cannot find the target's pods",
		},
		"below a scale that fails": {
			appKind(scale, "spec: {}, status: {selector: app=web}") + deployment(ownedByApp), "App shop: LeftOut VPA cannot walk up",
		},
		"another's VPA on the wrong owner": {scalable + vpaOn("Deployment", "", "Off"), "App shop: LeftOut The VPA v aims at"},
		"our VPA on the wrong owner":       {scalable + vpaOn("Deployment", ourLabel, "Off"), "App shop: Retargeted"},
		"ours, acting, on the wrong owner": {scalable + vpaOn("Deployment", ourLabel, "Recreate"), "App shop: LeftOut The VPA v"},
		"a VPA with the kind in lower case": {
			deployment("") + vpaOn("deployment", "", "Off"), "Deployment web: LeftOut The VPA v aims at deployment web",
		},
		"a bare pod": {"{apiVersion: v1, kind: Pod, metadata: {name: p}}", "Pod p: LeftOut Pod p is no built-in workload"},
		"a CronJob without labels": {
			"{apiVersion: batch/v1, kind: CronJob, metadata: {name: c}}", "CronJob c: LeftOut VPA cannot find the target's pods",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := outcomes(read(t, c.objects))
			require.Len(t, got, 1)
			assert.True(t, strings.HasPrefix(got[0], c.want), got[0])
		})
	}
}

func TestEachVPAGetsAValidNameOfItsOwn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stem := rapid.SampledFrom([]string{"web", strings.Repeat("a.", 100) + "a", strings.Repeat("a-", 120) + "a"}).Draw(t, "stem")
		taken := map[snapshot.Key]bool{}
		endings := rapid.SliceOfN(rapid.SampledFrom([]string{"", "-deployment", "-job", "x"}), 1, 8).Draw(t, "endings")
		for _, ending := range endings {
			w := &doctor.Workload{Target: snapshot.Reference{Kind: rapid.SampledFrom([]string{"Deployment", "Job"}).Draw(t, "kind")}}
			w.Name = stem + ending
			checkpoint := freeName(w, taken) + "-" + strings.Repeat("c", validation.DNS1123LabelMaxLength)
			require.Empty(t, validation.IsDNS1123Subdomain(checkpoint))
		}
		require.Len(t, taken, len(endings))
	})
}
