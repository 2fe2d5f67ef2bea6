package doctor_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"math/big"
	"strings"
	"time"
)

// objects is a stream of YAML documents. Workloads are in the namespace shop, and components in kube-system.
type objects string

func doc(format string, args ...any) objects {
	return objects("---\n" + fmt.Sprintf(format, args...) + "\n")
}

// with replaces text, given in pairs. It panics on text that is not there, so that no case changes nothing.
func (o objects) with(pairs ...string) objects {
	text := string(o)
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			panic("no " + pairs[i] + " in " + text)
		}
		text = strings.ReplaceAll(text, pairs[i], pairs[i+1])
	}
	return objects(text)
}

// ref spells a reference to the object web of a kind.
func ref(kind string) string {
	apiVersion := "example.com/v1"
	switch strings.ToLower(kind) {
	case "deployment", "replicaset", "statefulset", "daemonset":
		apiVersion = "apps/v1"
	case "job", "cronjob":
		apiVersion = "batch/v1"
	case "pod", "node", "replicationcontroller":
		apiVersion = "v1"
	}
	return fmt.Sprintf("apiVersion: %s, kind: %s, name: web", apiVersion, kind)
}

func ownedBy(kind string) string {
	if kind == "" {
		return ""
	}
	return ", ownerReferences: [{" + ref(kind) + ", controller: true}]"
}

func object(kind, owner, body string) objects {
	return doc("{%s, metadata: {name: web, namespace: shop%s}, %s}", strings.TrimSuffix(ref(kind), ", name: web"), ownedBy(owner), body)
}

const (
	requests = "requests: {cpu: 100m, memory: 128Mi}"
	app      = "{name: app, resources: {" + requests + "}}"
	template = "template: {metadata: {labels: {app: web}}, spec: {containers: [" + app + "]}}"
	running  = `status: {phase: Running, conditions: [{type: Ready, status: "True"}]}`
)

func workload(kind, owner string) objects {
	return object(kind, owner, "spec: {replicas: 2, selector: {matchLabels: {app: web}}, "+template+"}")
}

func pod(name, owner string) objects {
	return doc("{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: shop, labels: {app: web}%s}, "+
		"spec: {nodeName: node-%s, containers: [%s]}, %s}",
		name, ownedBy(owner), name, app, running)
}

func pods(owner string) objects { return pod("a", owner) + pod("b", owner) }

func deployment(owner string) objects {
	return workload("Deployment", owner) + workload("ReplicaSet", "Deployment") + pods("ReplicaSet")
}

func crd(kind, subresources string) objects {
	return doc("{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[2]ss.example.com}, "+
		"spec: {group: example.com, scope: Namespaced, "+
		"names: {kind: %[1]s, plural: %[2]ss}, versions: [{name: v1, served: true, storage: true, subresources: {%[3]s}}]}}", kind,
		strings.ToLower(kind), subresources)
}

// plain has no scale, scalable has one with a selector, and selectorless has one without.
func plain(owner string) objects { return crd("Plain", "") + object("Plain", owner, "spec: {}") }

func scalable(kind, owner string) objects {
	return crd(kind, "scale: {specReplicasPath: .spec.size, labelSelectorPath: .status.selector}") +
		object(kind, owner, `spec: {size: 2}, status: {selector: "app=web"}`)
}

func selectorless() objects {
	return scalable("Pool", "").with(", labelSelectorPath: .status.selector", "")
}

const recommended = `status: {conditions: [{type: RecommendationProvided, status: "True"}], recommendation: {containerRecommendations: [` +
	`{containerName: app, target: {cpu: 400m, memory: 1Gi}, lowerBound: {cpu: 300m, memory: 512Mi}, upperBound: {cpu: 1, memory: 2Gi}}]}}`

func vpa(kind string) objects {
	return doc("{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: size, namespace: shop}, "+
		"spec: {targetRef: {%s}, updatePolicy: {updateMode: Recreate}}, %s}", ref(kind), recommended)
}

func (o objects) mode(mode string) objects {
	return o.with("updateMode: Recreate", "updateMode: "+mode)
}

func (o objects) policies(list string) objects {
	return o.with("updatePolicy:", "resourcePolicy: {containerPolicies: ["+list+"]}, updatePolicy:")
}

func (o objects) unsupported(message string) objects {
	return o.with(recommended, fmt.Sprintf(`status: {conditions: [{type: ConfigUnsupported, status: "True", message: %q}]}`, message))
}

func (o objects) silent() objects { return o.with(recommended, "status: {}") }

const onCPU = "{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}"

func hpa(kind string) objects {
	return doc("{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: count, namespace: shop}, "+
		"spec: {scaleTargetRef: {%s}, minReplicas: 2, maxReplicas: 8, metrics: [%s]}, status: {}}", ref(kind), onCPU)
}

func (o objects) failing(reason, message string) objects {
	return o.with("status: {}",
		fmt.Sprintf(`status: {conditions: [{type: ScalingActive, status: "False", reason: %s, message: %q}]}`, reason, message))
}

func (o objects) showing() objects {
	return o.with("status: {}", "status: {currentMetrics: [{type: Resource, resource: {name: cpu, current: {averageUtilization: 40}}}]}")
}

// component is the Deployment of a program, with one ready pod in its status.
func component(name string, flags ...string) objects {
	return doc("{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s, namespace: kube-system}, "+
		"spec: {replicas: 1, selector: {matchLabels: {app: %[1]s}}, "+
		`template: {metadata: {labels: {app: %[1]s}}, spec: {serviceAccountName: %[1]s, volumes: [{name: tls, secret: {secretName: tls}}], `+
		`containers: [{name: main, image: "registry.k8s.io/%[1]s:1.6.0", args: [%[2]s]}]}}}, `+
		"status: {replicas: 1, readyReplicas: 1}}", name, strings.Join(flags, ", "))
}

func components() objects {
	return component("vpa-recommender") + component("vpa-updater") + component("vpa-admission-controller")
}

func (o objects) ours(addon string) objects {
	return o.with("metadata: {name:", "metadata: {labels: {addonctl.dev/addon: "+addon+"}, name:")
}

func grant(role, account, rules string) objects {
	return doc(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %q}, rules: [%s]}`, role, rules) +
		doc(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %[1]q}, `+
			`roleRef: {kind: ClusterRole, name: %[1]q}, `+
			`subjects: [{kind: ServiceAccount, namespace: kube-system, name: %s}]}`, role, account)
}

const (
	scaleRule  = `{apiGroups: ["*"], resources: ["*/scale"], verbs: [get, update]}`
	statusRule = `{apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers/status], verbs: [patch]}`
	// metricsRule is all that a recommender without leader election is checked for.
	metricsRule = `{apiGroups: [metrics.k8s.io], resources: [pods], verbs: [list]}, ` + statusRule
)

// scaleRights lets all components read scales, but the one that is named.
func scaleRights(but string) (o objects) {
	for _, name := range []string{"vpa-recommender", "vpa-updater", "vpa-admission-controller"} {
		o += grant(name, name, map[bool]string{false: scaleRule, true: metricsRule}[name == but])
	}
	return o
}

func service(name, selects string, port int) objects {
	return doc("{apiVersion: v1, kind: Service, metadata: {name: %s, namespace: kube-system}, spec: {selector: {app: %s}, "+
		"ports: [{port: 443, targetPort: %d}]}}", name, selects, port) +
		doc("{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: %[1]s, namespace: kube-system, "+
			"labels: {kubernetes.io/service-name: %[1]s}}, "+
			"endpoints: [{addresses: [10.0.0.1], conditions: {ready: true}}]}", name)
}

func api(group string) objects {
	return doc("{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1beta1.%[1]s}, "+
		"spec: {group: %[1]s, insecureSkipTLSVerify: true, "+
		`service: {namespace: kube-system, name: metrics-server}}, status: {conditions: [{type: Available, status: "True"}]}}`, group)
}

func (o objects) down(reason string) objects {
	return o.with(`Available, status: "True"`, `Available, status: "False", reason: `+reason)
}

func webhook(name string) objects {
	return doc("{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: %s}, "+
		"webhooks: [{name: vpa.k8s.io, failurePolicy: Ignore, "+
		`clientConfig: {caBundle: %s, service: {namespace: kube-system, name: vpa-webhook}}, `+
		`rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]}]}`, name, ca.bundle())
}

type authority struct {
	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
}

var ca, otherCA = newAuthority(), newAuthority()

const year = 365 * 24 * time.Hour

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newAuthority() authority {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	self := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "ca"}, IsCA: true, BasicConstraintsValid: true,
		KeyUsage:  x509.KeyUsageCertSign,
		NotBefore: time.Now().Add(-year), NotAfter: time.Now().Add(year),
	}
	return authority{must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, self, self, key.Public(), key)))), key}
}

func encode(certificates ...[]byte) string {
	var text []byte
	for _, der := range certificates {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})...)
	}
	return base64.StdEncoding.EncodeToString(text)
}

func (a authority) bundle() string { return encode(a.certificate.Raw) }

func (a authority) secret(service string, left time.Duration) objects {
	leaf := &x509.Certificate{
		SerialNumber: big.NewInt(2), DNSNames: []string{service + ".kube-system.svc"}, NotBefore: time.Now().Add(-year),
		NotAfter: time.Now().Add(left),
	}
	der := must(x509.CreateCertificate(rand.Reader, leaf, a.certificate, a.key.Public(), a.key))
	return doc("{apiVersion: v1, kind: Secret, metadata: {name: tls, namespace: kube-system}, data: {ca.crt: %s, tls.crt: %s}}",
		a.bundle(), encode(der))
}
