package api

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// The real controllers make and collect the claims here. No pod runs, so a chart with pods is not waited for.
func TestChartChangesThatHurtUnderHelm(t *testing.T) {
	runChartCases(t, sandbox.Options{Workloads: sandbox.RealControllers}, []chartCase{
		{"dropped-claim", aDroppedClaimStays},
		{"claim-rollback", aRollbackKeepsANewClaim},
		{"moved-object", whatAnotherReleaseHasTakenStays},
		{"moved-disable", whatAnotherReleaseHasTakenSurvivesDisable},
		{"claim-templates", aChangeOfClaimTemplatesIsNeverHalfApplied},
		{"dropped-set", theClaimsOfADroppedStatefulSetSurvive},
		{"disabled-set", theClaimsOfADisabledStatefulSetSurvive},
		{"immutable", aChangeOfAnImmutableFieldIsWholeOrRefused},
		{"variable-twice", aVariableListedTwiceHasItsLastValue},
		{"string-data", aKeyDroppedFromStringDataLeaves},
		{"relaxed-webhook", aDeadWebhookCanBeRelaxed},
		{"dead-webhook", aDeadWebhookDoesNotStopDisable},
		{"null-default", aNullKeepsADefaultRemoved},
		{"invalid-secret", anInvalidSecretIsNamedAndNotShown},
		{"aggregated", aggregatedRulesAreLeftAlone},
		{"own-namespace", aChartThatRendersItsNamespaceLeavesIt},
		{"exclusive", aFieldMakesWayForItsAlternative},
		{"repeated", otherRepeatedEntriesAreTaken},
		{"other-immutables", anyImmutableFieldIsChangedWholeOrRefused},
		{"nested-null", aNullReachesSubchartsAndSurvivesATakeOver},
		{"strict-webhook", aDeadWebhookThatIsNotRelaxedStaysFailClosed},
		// It comes last, since the cluster would be of no use if it failed.
		{"total-webhook", aDeadWebhookOnEverythingCanBeRelaxedOrDisabled},
	})
}

func aDroppedClaimStays(s site) {
	claim := s.ref("PersistentVolumeClaim", "data")
	s.enable(0, s.chart("1.0.0", settingsOf("one")+yamlOf("PersistentVolumeClaim", "data", claimSpec)), "--no-wait")
	s.Edit(claim, `{"spec": {"volumeName": "disk"}}`)
	s.Kubectl("patch", "pvc/data", "-n", s.name, "--subresource=status", "--type=merge", "-p", `{"status": {"phase": "Bound"}}`)
	s.do(0, "reconcile")
	defer s.stays(claim)()
	assert.Equal(s.T, []string{claim}, keptIn(s.moveTo(0, s.chart("2.0.0", settingsOf("two")))))
	assert.Equal(s.T, "two", s.setting("word"))
	s.rests()
	s.do(0, "rollback")
	assert.Equal(s.T, "disk", s.field(claim, ".spec.volumeName"))
	assert.Equal(s.T, []string{claim}, keptIn(s.do(0, "disable")))
}

func aRollbackKeepsANewClaim(s site) {
	claim, namespace := s.ref("PersistentVolumeClaim", "data"), "Namespace "+s.name+"-tenants"
	s.enable(0, s.chart("1.0.0", settingsOf("one")))
	s.moveTo(0, s.chart("2.0.0", settingsOf("two")+yamlOf("PersistentVolumeClaim", "data", claimSpec)+
		yamlOf("Namespace", "NAME-tenants", "")), "--no-wait")
	defer s.stays(claim, namespace)()
	assert.ElementsMatch(s.T, []string{claim, namespace}, keptIn(s.do(0, "rollback")))
	assert.Equal(s.T, "one", s.setting("word"))
}

func (s site) loseToAnotherRelease() (stillTheirs func()) {
	s.enable(0, s.chart("1.0.0", settingsOf("one")+configMapOf("shared", "owner: us")))
	s.Helm(programs.Helm3, "install", "other", s.chart("1.0.0", configMapOf("shared", "owner: them")), "-n", s.name, "--take-ownership")
	s.Edit(s.ref("ConfigMap", "shared"), `{"data": {"owner": "them"}}`)
	stays := s.stays(s.ref("ConfigMap", "shared"))
	return func() {
		stays()
		assert.Equal(s.T, "them", s.field(s.ref("ConfigMap", "shared"), ".data.owner"))
	}
}

func whatAnotherReleaseHasTakenStays(s site) {
	defer s.loseToAnotherRelease()()
	s.moveTo(0, s.chart("2.0.0", settingsOf("two")))
	s.rests()
	s.do(0, "disable")
	s.absent(s.ref("ConfigMap", "settings"))
}

func whatAnotherReleaseHasTakenSurvivesDisable(s site) {
	defer s.loseToAnotherRelease()()
	s.do(0, "disable")
	s.absent(s.ref("ConfigMap", "settings"))
}

func databaseOf(size string) string {
	return workloadOf("StatefulSet", "db", "", `persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: `+size+`}}}}]`)
}

// startDatabase returns a check that the claim is there, and that nothing is left for which it could still be collected.
func (s site) startDatabase() (claimSurvives func()) {
	claim, set := s.ref("PersistentVolumeClaim", "data-db-0"), s.ref("StatefulSet", "db")
	s.enable(0, s.chart("1.0.0", settingsOf("one")+databaseOf("1Gi")), "--no-wait")
	s.Eventually("the StatefulSet owns its claim", func() bool {
		return s.Find(claim) != nil && s.field(claim, ".metadata.ownerReferences[*].kind") == "StatefulSet"
	})
	stays := s.stays(claim)
	return func() {
		stays()
		if owner := s.field(claim, ".metadata.ownerReferences[*].uid"); owner != "" {
			assert.Equal(s.T, s.field(set, ".metadata.uid"), owner)
		}
	}
}

func aChangeOfClaimTemplatesIsNeverHalfApplied(s site) {
	defer s.startDatabase()()
	next := s.chart("2.0.0", settingsOf("two")+databaseOf("2Gi"))
	for _, flag := range []string{"--no-wait", patient} {
		printed := s.refused(1, "update", s.name, "--chart", next, flag)
		assert.Contains(s.T, printed, s.name+"/db")
		assert.Contains(s.T, printed, "volumeClaimTemplates")
	}
}

func theClaimsOfADroppedStatefulSetSurvive(s site) {
	defer s.startDatabase()()
	s.moveTo(0, s.chart("2.0.0", settingsOf("two")))
	s.absent(s.ref("StatefulSet", "db"))
	s.Eventually("the pod is gone", func() bool { return s.Find(s.ref("Pod", "db-0")) == nil })
}

func theClaimsOfADisabledStatefulSetSurvive(s site) {
	defer s.startDatabase()()
	s.do(0, "disable")
	s.absent(s.ref("StatefulSet", "db"))
	s.Eventually("the pod is gone", func() bool { return s.Find(s.ref("Pod", "db-0")) == nil })
}

// Each shape has a field that no update can change, with a verb for its value.
var immutableShapes = []struct{ kind, body, path, before, after string }{
	{"Deployment", `spec: {selector: {matchLabels: {app: %[1]s}},
  template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: main, image: demo}]}}}`,
		".spec.selector.matchLabels.app", "a", "b"},
	{"Job", `spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: %s}]}}}`,
		".spec.template.spec.containers[0].image", "a", "b"},
	{"RoleBinding", `roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %s}`, ".roleRef.name", "a", "b"},
	{"ConfigMap", "immutable: true\ndata: {word: %s}", ".data.word", "a", "b"},
	{"Service", `spec: {clusterIP: %s, ports: [{port: 80}]}`, ".spec.clusterIP", "None", "198.18.0.77"},
	{"Secret", `type: %s`, ".type", "example.test/a", "example.test/b"},
	{"PersistentVolumeClaim", `spec: {storageClassName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`,
		".spec.storageClassName", "a", "b"},
}

func aChangeOfAnImmutableFieldIsWholeOrRefused(all site) {
	for i, shape := range immutableShapes {
		s := all.beside(fmt.Sprint(i))
		ref := s.ref(shape.kind, "fixed")
		s.enable(0, s.chart("1.0.0", settingsOf("one")+yamlOf(shape.kind, "fixed", fmt.Sprintf(shape.body, shape.before))), "--no-wait")
		next := s.chart("2.0.0", settingsOf("two")+yamlOf(shape.kind, "fixed", fmt.Sprintf(shape.body, shape.after)))
		if shape.kind == "Secret" || shape.kind == "PersistentVolumeClaim" {
			assert.Contains(s.T, s.refused(1, "update", s.name, "--chart", next, "--no-wait"), ref, "what holds data is never recreated")
			continue
		}
		s.moveTo(0, next, "--no-wait")
		assert.Equal(s.T, []string{"two", shape.after}, []string{s.setting("word"), s.field(ref, shape.path)}, ref)
	}
}

func aVariableListedTwiceHasItsLastValue(s site) {
	chart := func(version, env string) string {
		return s.chart(version, workloadOf("Deployment", "web", "image: demo, env: ["+env+"]", ""))
	}
	modes := func() string {
		return s.field(s.ref("Deployment", "web"), `.spec.template.spec.containers[0].env[?(@.name=="MODE")].value`)
	}
	twice := "{name: MODE, value: first}, {name: OTHER, value: x}, {name: MODE, value: last}"
	s.enable(0, chart("1.0.0", twice), "--no-wait")
	assert.Regexp(s.T, "^(first )?last$", modes())
	s.rests("--no-wait")
	s.moveTo(0, chart("2.0.0", "{name: MODE, value: first}, {name: OTHER, value: x}"), "--no-wait")
	assert.Equal(s.T, "first", modes())

	s = s.beside("helm")
	s.helm(programs.Helm3, "install", chart("1.0.0", twice))
	s.do(0, "enable", "--take-over", "-n", s.name, "--no-wait")
	s.rests("--no-wait")
	s.moveTo(0, chart("2.0.0", "{name: MODE, value: first}, {name: OTHER, value: x}"), "--no-wait")
	assert.Equal(s.T, "first", modes())
}

func aKeyDroppedFromStringDataLeaves(s site) {
	taken := s.beside("helm")
	both, one := secretOf("login", "user: ada, token: retired"), secretOf("login", "user: ada")
	s.enable(0, s.chart("1.0.0", both))
	taken.helm(programs.Helm3, "install", s.chart("1.0.0", both))
	taken.do(0, "enable", "--take-over", "-n", taken.name)
	for _, s := range []site{s, taken} {
		require.Equal(s.T, "retired", s.secret("login", "token"))
		s.moveTo(0, s.chart("2.0.0", one))
		assert.JSONEq(s.T, `{"user": "YWRh"}`, s.field(s.ref("Secret", "login"), ".data"), s.name)
		s.rests()
	}
}

func (s site) startDeadWebhook() {
	s.enable(0, s.chart("1.0.0", settingsOf("one")+webhookOf("Fail", "")), "--no-wait")
	s.Eventually("the webhook blocks", func() bool {
		return s.TryKubectl("", "create", "configmap", "probe", "-n", s.name, "--dry-run=server").Code != 0
	})
}

func aDeadWebhookCanBeRelaxed(s site) {
	s.startDeadWebhook()
	s.moveTo(0, s.chart("2.0.0", settingsOf("two")+webhookOf("Ignore", "")), "--no-wait")
	assert.Equal(s.T, "two", s.setting("word"))
	assert.Equal(s.T, "Ignore", s.field("ValidatingWebhookConfiguration "+s.name, ".webhooks[0].failurePolicy"))

	s = s.beside("dropped")
	s.startDeadWebhook()
	s.moveTo(0, s.chart("2.0.0", settingsOf("two")))
	assert.Equal(s.T, "two", s.setting("word"))
}

func aDeadWebhookDoesNotStopDisable(s site) {
	s.startDeadWebhook()
	s.do(0, "disable")
	s.absent("ValidatingWebhookConfiguration "+s.name, s.ref("ConfigMap", "settings"))
}

func aNullKeepsADefaultRemoved(s site) {
	chart := func(version string) string {
		return s.chart(version, configMapOf("settings", `word: "{{ .Values.word }}", limits: {{ toJson .Values.limits | quote }}`),
			"values.yaml", "{word: one, limits: {cpu: 1, memory: 2, disk: 3}}")
	}
	s.enable(0, chart("1.0.0"), "--set", "limits.cpu=null", "-f", s.folder("v.yaml", "limits: {disk: null}")+"/v.yaml")
	for _, args := range [][]string{
		{"reconcile"}, {"update", "--set", "word=two"}, {"update", "--chart", chart("2.0.0")}, {"rollback"}, {"disable"}, {"enable"},
	} {
		if s.do(0, args[0], args[1:]...); args[0] != "disable" {
			assert.JSONEq(s.T, `{"memory": 2}`, s.setting("limits"), args)
		}
	}
	s.do(0, "update", "--unset", "limits.cpu")
	assert.JSONEq(s.T, `{"cpu": 1, "memory": 2}`, s.setting("limits"))
}

func anInvalidSecretIsNamedAndNotShown(s site) {
	const password = "swordfish-42"
	encoded := base64.StdEncoding.EncodeToString([]byte(password))
	installed := s.beside("update")
	installed.enable(0, s.chart("1.0.0", settingsOf("one")+secretOf("login", "password: earlier")))
	for i, body := range []string{
		"type: kubernetes.io/tls\nstringData: {password: " + password + "}",
		"data: {password: " + password + "}",
		"data: {'bad key': " + encoded + "}",
		"stringData: {password: " + password + ", port: 5432}",
		"stringData: {password: [" + password + "]}",
		"type: kubernetes.io/dockerconfigjson\nstringData: {.dockerconfigjson: " + password + "}",
		"stringdata: {password: " + password + "}",
		"data: " + password,
	} {
		name := []string{"login", hookOf("login-hook", "post-install,post-upgrade", 0, "")}[i%2]
		chart := s.chart("2.0.0", settingsOf("two")+yamlOf("Secret", name, body))
		for _, args := range [][]string{{"enable", s.name, "-n", s.name}, {"update", installed.name, "-o", "json"}} {
			var result programs.Result
			s.Quiet(func() { result = programs.Addonctl(s.T, s.Kubeconfig, append(args, "--chart", chart)...) })
			assert.Contains(s.T, []int{1, 2}, result.Code, result)
			assert.Contains(s.T, result.String(), "login", body)
			assertHidden(s.T, result.String(), password)
		}
	}
}

func aggregatedRulesAreLeftAlone(s site) {
	role := "ClusterRole " + s.name
	chart := func(version string) string {
		return s.chart(version, settingsOf(version)+
			yamlOf("ClusterRole", "NAME", "aggregationRule: {clusterRoleSelectors: [{matchLabels: {part-of: NAME}}]}\nrules: []")+
			yamlOf("ClusterRole", "NAME-part, labels: {part-of: NAME}", `rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]`))
	}
	s.enable(0, chart("1.0.0"))
	s.Eventually("the rules are aggregated", func() bool { return s.field(role, ".rules[*].verbs[*]") == "get" })
	s.rests()
	version := s.field(role, ".metadata.resourceVersion")
	s.moveTo(0, chart("2.0.0"))
	assert.Equal(s.T, version, s.field(role, ".metadata.resourceVersion"))
}

func aChartThatRendersItsNamespaceLeavesIt(s site) {
	namespace := "Namespace " + s.name
	s.enable(0, s.chart("1.0.0", settingsOf("one")+yamlOf("Namespace", "NAME, labels: {team: edge}", "")))
	defer s.stays(namespace)()
	assert.Equal(s.T, "edge", s.field(namespace, ".metadata.labels.team"))
	s.rests()
	assert.Equal(s.T, []string{namespace}, keptIn(s.do(0, "disable")))
}

// installedEveryWay installs a chart with addonctl, with each Helm, and as leftovers of kubectl, and manages them all.
func (s site) installedEveryWay(template string) []site {
	own, helm3, helm4, left := s.beside("own"), s.beside("helm3"), s.beside("helm4"), s.beside("left")
	chart := s.chart("1.0.0", template)
	own.enable(0, chart, "--no-wait")
	helm3.helm(programs.Helm3, "install", chart)
	helm3.do(0, "enable", "--take-over", "-n", helm3.name, "--no-wait")
	helm4.helm(programs.Helm4, "install", chart)
	helm4.do(0, "enable", "--take-over", "-n", helm4.name, "--no-wait")
	left.plant(template)
	left.enable(0, chart, "--take-over", "--no-wait")
	return []site{own, helm3, helm4, left}
}

func aFieldMakesWayForItsAlternative(all site) {
	before := workloadOf("Deployment", "web", "image: demo, env: [{name: MODE, value: a}], livenessProbe: {httpGet: {port: 80}}", "") +
		yamlOf("Service", "web", "spec: {type: NodePort, externalTrafficPolicy: Local, ports: [{name: web, port: 80}]}") +
		yamlOf("Secret", "login", "data: {user: YWRh, token: YWRh}")
	after := workloadOf("Deployment", "web", `image: demo, livenessProbe: {tcpSocket: {port: 80}},
      env: [{name: MODE, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]`, "strategy: {type: Recreate}") +
		yamlOf("Service", "web", "spec: {ports: [{name: web, port: 8080}]}") + secretOf("login", "user: bob")
	for _, s := range all.installedEveryWay(before) {
		web, service := s.ref("Deployment", "web"), s.ref("Service", "web")
		stays := s.stays(web, service)
		s.moveTo(0, all.chart("2.0.0", after), "--no-wait")
		assert.JSONEq(s.T, `{"type": "Recreate"}`, s.field(web, ".spec.strategy"), s.name)
		assert.NotContains(s.T, s.field(web, ".spec.template"), "httpGet", s.name)
		assert.Equal(s.T, "ClusterIP 8080", s.field(service, ".spec.type")+" "+s.field(service, ".spec.ports[*].port"), s.name)
		if !strings.HasSuffix(s.name, "-left") { // An adopted Secret keeps its content.
			assert.JSONEq(s.T, `{"user": "Ym9i"}`, s.field(s.ref("Secret", "login"), ".data"), s.name)
		}
		s.rests("--no-wait")
		stays()
	}
}

// An update takes these lists, and a server-side apply does not.
func otherRepeatedEntriesAreTaken(s site) {
	chart := func(version, ports, secrets string) string {
		return s.chart(version, strings.Replace(workloadOf("Deployment", "web", "image: demo, ports: ["+ports+"]", ""),
			"spec: {containers:", "spec: {imagePullSecrets: ["+secrets+"], containers:", 1))
	}
	const names = ".spec.template.spec.containers[0].ports[*].name"
	s.enable(0, chart("1.0.0", "{name: http, containerPort: 80}, {name: metrics, containerPort: 80}", "{name: a}, {name: a}"), "--no-wait")
	assert.Equal(s.T, "http metrics", s.field(s.ref("Deployment", "web"), names))
	s.rests("--no-wait")
	s.Edit(s.ref("Deployment", "web"), `[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "edited"}]`)
	s.do(0, "reconcile", "--no-wait")
	assert.Equal(s.T, "demo", s.field(s.ref("Deployment", "web"), firstImage))
	s.moveTo(0, chart("2.0.0", "{name: metrics, containerPort: 80}", "{name: a}"), "--no-wait")
	assert.Equal(s.T, "metrics", s.field(s.ref("Deployment", "web"), names))
	s.rests("--no-wait")
}

func anyImmutableFieldIsChangedWholeOrRefused(all site) {
	fixedSize := strings.Replace(widgetCRD, "type: string", "type: string, x-kubernetes-validations: [{rule: self == oldSelf}]", 1)
	for i, shape := range []string{
		"\n---\napiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: {name: NAME}\nprovisioner: example.test/disk-VALUE",
		"\n---\napiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata: {name: NAME}\nvalue: VALUE",
		yamlOf("Secret", "fixed", "immutable: true\nstringData: {key: key-VALUE}"),
		fixedSize + widgetOf("fixed", "size: size-VALUE"),
	} {
		s := all.beside(fmt.Sprint(i))
		s.enable(0, s.chart("1.0.0", settingsOf("one")+strings.ReplaceAll(shape, "VALUE", "1")))
		next := s.chart("2.0.0", settingsOf("two")+strings.ReplaceAll(shape, "VALUE", "2"))
		since := time.Now()
		result := programs.Addonctl(s.T, s.Kubeconfig, "update", s.name, "--chart", next, "--no-wait", patient)
		if result.Code == 0 {
			assert.Equal(s.T, "two", s.setting("word"), shape)
			s.rests()
		} else {
			assert.Empty(s.T, s.Changes(since), "%s\n%s", shape, result)
			assert.Contains(s.T, result.Stdout, "ChangeRejected", shape)
		}
	}
}

func aNullReachesSubchartsAndSurvivesATakeOver(s site) {
	chart := s.chart("1.0.0", "", "values.yaml", "{word: one, sub: {limits: {disk: 3}}}",
		"charts/sub/Chart.yaml", "{apiVersion: v2, name: sub, version: 1.0.0}", "charts/sub/values.yaml", "limits: {cpu: 1, memory: 2}",
		"charts/sub/templates/all.yaml", configMapOf("settings", "limits: {{ toJson .Values.limits | quote }}"))
	taken := s.beside("helm")
	s.declare(0, chart, "values: {sub: {limits: {cpu: null, disk: null}}}")
	taken.helm(programs.Helm3, "install", chart, "--set", "sub.limits.cpu=null,sub.limits.disk=null")
	want := taken.setting("limits")
	require.NotContains(s.T, want, `"cpu":1`)
	taken.enable(0, chart, "--take-over")
	for _, s := range []site{s, taken} {
		s.do(0, "update", "--set", "word=two")
		assert.JSONEq(s.T, want, s.setting("limits"), s.name)
	}
}

func aDeadWebhookThatIsNotRelaxedStaysFailClosed(s site) {
	s.startDeadWebhook()
	result := programs.Addonctl(s.T, s.Kubeconfig, "update", s.name, "--no-wait", patient,
		"--chart", s.chart("2.0.0", settingsOf("two")+webhookOf("Fail", "")))
	assert.Equal(s.T, map[int]string{0: "two", 1: "one"}[result.Code], s.setting("word"), result)
	assert.Equal(s.T, "Fail", s.field("ValidatingWebhookConfiguration "+s.name, ".webhooks[0].failurePolicy"))
}

// It also blocks the Addon, the lock and the record.
func aDeadWebhookOnEverythingCanBeRelaxedOrDisabled(s site) {
	chart := func(version, policy string) string {
		return s.chart(version, settingsOf(version)+strings.NewReplacer(
			"{matchLabels: {kubernetes.io/metadata.name: NAME}}", "{}", `[""]`, `["*"]`, "apiVersions: [v1]", `apiVersions: ["*"]`,
			"[configmaps]", `["*/*"]`, "CREATE, UPDATE, DELETE", `"*"`,
		).Replace(webhookOf(policy, "")))
	}
	block := func() {
		s.Edit("ValidatingWebhookConfiguration "+s.name, `[{"op": "replace", "path": "/webhooks/0/failurePolicy", "value": "Fail"}]`)
		s.Eventually("the webhook blocks", func() bool {
			return s.TryKubectl("", "create", "configmap", "probe", "--dry-run=server").Code != 0
		})
	}
	s.enable(0, chart("1.0.0", "Ignore"), "--no-wait")
	block()
	s.moveTo(0, chart("2.0.0", "Ignore"), "--no-wait")
	assert.Equal(s.T, "2.0.0", s.setting("word"))
	block()
	s.do(0, "disable")
	s.absent("ValidatingWebhookConfiguration "+s.name, s.ref("ConfigMap", "settings"))
}
