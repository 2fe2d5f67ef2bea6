package doctor_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	vpacheck "addonctl.dev/addonctl/doctor/internal/vpa"
	"addonctl.dev/addonctl/doctor/snapshot"
)

var sizeKey = snapshot.Key{Kind: snapshot.KindVPA, Name: "size"}

func TestExplainSaysWhenTheUpdaterActs(t *testing.T) {
	started := func(age time.Duration, cpu string) objects {
		return deployment("").with("phase:", fmt.Sprintf("startTime: %q, phase:", time.Now().Add(-age).Format(time.RFC3339)), "100m", cpu,
			"128Mi", "1Gi")
	}
	v := vpa("Deployment")
	for want, o := range map[string]objects{
		"evict 2 of 2 pods, starting within a minute and as budgets allow: a request is outside": deployment("") + v,
		"resize in place 2 of 2":       deployment("") + v.mode("InPlaceOrRecreate"),
		"25% off the target":           started(13*time.Hour, "320m") + v,
		"waits until a pod is 12h old": started(time.Hour, "320m") + v,
		"nothing to do":                started(13*time.Hour, "390m") + v,
		"or is 50% off":                started(13*time.Hour, "320m") + v + component("vpa-updater", "--pod-update-threshold=0.5"),
		"evictionRequirements": deployment("") +
			v.mode("Recreate, evictionRequirements: [{resources: [cpu], changeRequirement: TargetLowerThanRequests}]"),
		"The mode is Off":       deployment("") + v.mode(`"Off"`),
		"The mode is Initial":   deployment("") + v.mode("Initial"),
		"no recommendation yet": deployment("") + v.silent(),
	} {
		assert.Contains(t, must(doctor.Explain(read(t, o), sizeKey)).Explanation.Next, want)
	}
}

func TestExplainPutsRequestsBesideTheRecommendation(t *testing.T) {
	d := must(doctor.Explain(read(t, deployment("")+pod("c", "ReplicaSet").with("100m", "400m")+vpa("Deployment")), sizeKey))
	assert.Equal(t, []vpacheck.Request{
		{Container: "app", Resource: "cpu", Request: "100m to 400m", Target: "400m", Lower: "300m", Upper: "1", NextRequest: "400m"},
		{Container: "app", Resource: "memory", Request: "128Mi", Target: "1Gi", Lower: "512Mi", Upper: "2Gi", NextRequest: "1Gi"},
	}, d.Explanation.Requests)
}

func TestExplainKeepsOnlyWhatBearsOnTheObject(t *testing.T) {
	s := read(t,
		deployment("")+vpa("Deployment")+hpa("Job")+workload("Job", "")+release("vpa", 1, "pending-install")+
			api("metrics.k8s.io").down("MissingEndpoints"))
	d := must(doctor.Explain(s, sizeKey))
	require.Len(t, d.Findings, 1)
	assert.Equal(t, addon.MetricsAPIUnavailable, d.Findings[0].Code)
	assert.Equal(t, doctor.Blocked, d.Objects[0].State)
	assert.Empty(t, d.Explanation.Next)
}

func TestExplainNamesWhatIsThereInstead(t *testing.T) {
	s := read(t, vpa("Job")+vpa("Job").with("shop", "other"))
	for key, want := range map[snapshot.Key]string{
		sizeKey: "other and shop; choose one with -n",
		{Kind: snapshot.KindVPA, Namespace: "shop", Name: "sise"}: "did you mean size?",
		{Kind: snapshot.KindHPA, Name: "size"}:                    "no HorizontalPodAutoscaler in the input",
	} {
		_, err := doctor.Explain(s, key)
		assert.ErrorContains(t, err, want)
	}
}

func TestAnObjectThatCannotBeCheckedIsNotCalledHealthy(t *testing.T) {
	d := doctor.Examine(read(t, vpa("Deployment")+vpa("Job").with("shop", "other")), "shop")
	require.Len(t, d.Objects, 1)
	assert.Equal(t, doctor.Unclear, d.Objects[0].State)
	assert.Contains(t, d.Skipped, addon.Skipped{Code: addon.TargetNotFound, Why: "no Deployment in the input"})
}

func BenchmarkExamine(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			one := deployment("") + pod("c", "ReplicaSet") + vpa("Deployment") + budget("minAvailable: 1")
			var all strings.Builder
			for i := range count {
				name := fmt.Sprint("web", i)
				all.WriteString(string(one.with("web", name, "name: size", "name: "+name, "name: rule", "name: "+name, "Pod, metadata: {name: ",
					"Pod, metadata: {name: "+name)))
			}
			s := read(b, objects(all.String())+components())
			for b.Loop() {
				require.Empty(b, doctor.Examine(s, "").Findings)
			}
		})
	}
}

func TestExplainFollowsTheUpdatersSource(t *testing.T) {
	model := func(name string) objects { return objects(must(os.ReadFile("testdata/model/" + name + ".yaml"))) }
	for _, c := range []struct {
		objects objects
		want    string
	}{
		{model("old-oom"), "nothing to do"},
		{model("old-oom").with("1.8.1", "1.6.0"), "evict 1 of 2 pods"},
		{model("requirement-no-cpu-request"), "evict 2 of 2 pods"},
		{model("requirement-uncontrolled"), "evict 2 of 2 pods"},
	} {
		d := must(doctor.Explain(read(t, c.objects), snapshot.Key{Kind: snapshot.KindVPA, Name: "web"}))
		assert.Contains(t, d.Explanation.Next, c.want)
	}
}

func TestExplainShowsNoUpperBoundThatOnlyMeansTooLittleHistory(t *testing.T) {
	rows := must(doctor.Explain(read(t, deployment("")+vpa("Deployment").with("2Gi", "100T")), sizeKey)).Explanation.Requests
	assert.Equal(t, []string{"1", "", "", "too little history"}, []string{rows[0].Upper, rows[0].Note, rows[1].Upper, rows[1].Note})
}

func TestExplainSuggestsANameInASnapshotOfOneNamespace(t *testing.T) {
	s := &snapshot.Snapshot{Source: snapshot.Source{Live: true, Namespace: "shop"}, VPAs: read(t, vpa("Job")).VPAs}
	s.Cover(snapshot.Key{Kind: snapshot.KindVPA, Namespace: "shop"})
	_, err := doctor.Explain(s, snapshot.Key{Kind: snapshot.KindVPA, Name: "sise"})
	assert.ErrorContains(t, err, "did you mean size?")
}
