package sandbox

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"addonctl.dev/addonctl/test/internal/process"
	"addonctl.dev/addonctl/test/internal/programs"
)

const (
	auditPolicy = `{"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"],
 "rules": [{"level": "Metadata", "verbs": ["create", "update", "patch", "delete", "deletecollection"]}]}`
	egressSelection = `{"apiVersion": "apiserver.k8s.io/v1beta1", "kind": "EgressSelectorConfiguration", "egressSelections": [
 {"name": "cluster", "connection": {"proxyProtocol": "HTTPConnect", "transport": {"uds": {"udsName": %[1]q}}}},
 {"name": "controlplane", "connection": {"proxyProtocol": "HTTPConnect", "transport": {"uds": {"udsName": %[1]q}}}}]}`
	// The node sends no heartbeats, so the controllers that watch nodes are left out.
	controllers = "deployment,replicaset,statefulset,daemonset,job,endpoint,endpointslice,garbagecollector,namespace," +
		"serviceaccount,horizontalpodautoscaling,disruption,resourcequota,clusterrole-aggregation"
	startTimeout = 3 * time.Minute
)

func (c *Cluster) path(name string) string { return filepath.Join(c.Dir, name) }

func (c *Cluster) writeFiles() error {
	frontCA := issue(nil, "front-ca")
	files := map[string][]byte{"audit.json": []byte(auditPolicy), "egress.json": fmt.Appendf(nil, egressSelection, c.path("egress"))}
	for name, p := range map[string]pair{
		"ca": c.ca, "front-ca": frontCA, "front": issue(&frontCA, "front-proxy"), "apiserver": issue(&c.ca, "apiserver"),
	} {
		files[name+".crt"], files[name+".key"] = p.certPEM, p.keyPEM
	}
	for name, content := range files {
		if err := os.WriteFile(c.path(name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) startEtcd(ctx context.Context) error {
	etcd, err := programs.Etcd(ctx)
	if err != nil {
		return err
	}
	c.etcdURL = "http://" + process.Address(process.Port())
	c.etcd, err = process.Start(c.path("etcd.log"), nil, etcd, "--data-dir="+c.path("etcd"), "--unsafe-no-fsync", "--log-level=warn",
		"--heartbeat-interval=10", "--election-timeout=50", "--experimental-watch-progress-notify-interval=5s",
		"--listen-client-urls="+c.etcdURL, "--advertise-client-urls="+c.etcdURL,
		"--listen-peer-urls=http://"+process.Address(process.Port()))
	return err
}

// StartPlane starts the control plane at a version such as "1.33". After StopPlane, that is a restart or an upgrade.
func (c *Cluster) StartPlane(ctx context.Context, kubernetes string) (err error) {
	c.Bin, err = programs.Kubernetes(ctx, kubernetes)
	if err != nil {
		return err
	}
	start := func(program string, args ...string) error {
		started, err := process.Start(c.path(program+".log"), nil, filepath.Join(c.Bin, program), args...)
		c.plane = append(c.plane, started)
		return err
	}
	err = start("kube-apiserver", "--etcd-servers="+c.etcdURL, "--bind-address=127.0.0.1", "--secure-port="+strconv.Itoa(c.port),
		"--advertise-address=192.0.2.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=198.18.0.0/16",
		"--authorization-mode=RBAC", "--disable-admission-plugins=TaintNodesByCondition",
		// The API server dials endpoints, never a Service's address, and only through the tunnel.
		"--enable-aggregator-routing", "--egress-selector-config-file="+c.path("egress.json"),
		"--kubelet-preferred-address-types=InternalIP",
		"--client-ca-file="+c.path("ca.crt"), "--tls-cert-file="+c.path("apiserver.crt"), "--tls-private-key-file="+c.path("apiserver.key"),
		"--service-account-issuer=https://sandbox.test", "--service-account-key-file="+c.path("ca.key"),
		"--service-account-signing-key-file="+c.path("ca.key"),
		"--requestheader-client-ca-file="+c.path("front-ca.crt"), "--requestheader-allowed-names=front-proxy",
		"--requestheader-username-headers=X-Remote-User", "--requestheader-group-headers=X-Remote-Group",
		"--requestheader-extra-headers-prefix=X-Remote-Extra-",
		"--proxy-client-cert-file="+c.path("front.crt"), "--proxy-client-key-file="+c.path("front.key"),
		"--audit-policy-file="+c.path("audit.json"), "--audit-log-path="+c.path("audit.log"), "--audit-log-maxsize=2000")
	if err == nil {
		err = c.awaitPath(ctx, "/readyz")
	}
	if err != nil || c.options.Workloads != RealControllers && c.options.Workloads != RealPrograms {
		return err
	}
	shared := []string{"--kubeconfig=" + c.Kubeconfig, "--leader-elect=false", "--secure-port=0",
		"--kube-api-qps=200", "--kube-api-burst=400"}
	if err := start("kube-scheduler", shared...); err != nil {
		return err
	}
	err = start("kube-controller-manager", append(shared, "--controllers="+controllers, "--use-service-account-credentials",
		"--horizontal-pod-autoscaler-sync-period=2s", "--horizontal-pod-autoscaler-cpu-initialization-period=1s")...)
	if err != nil {
		return err
	}
	return c.awaitPath(ctx, "/api/v1/namespaces/kube-system/serviceaccounts/default")
}

// StopPlane kills the control plane, and leaves etcd and the pods running.
func (c *Cluster) StopPlane() {
	for _, p := range c.plane {
		p.Stop(0)
	}
	c.plane = nil
}

func (c *Cluster) awaitPath(ctx context.Context, path string) error {
	newest := c.plane[len(c.plane)-1]
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, startTimeout, true, func(ctx context.Context) (bool, error) {
		select {
		case <-newest.Done():
			return false, fmt.Errorf("it ended with status %d", newest.ExitCode())
		default:
			return c.Clientset.RESTClient().Get().AbsPath(path).MaxRetries(0).Do(ctx).Error() == nil, nil
		}
	})
	if err != nil {
		return fmt.Errorf("wait for %s: %w; the end of %s:\n%s", path, err, newest.Log, newest.Tail(2000))
	}
	return nil
}

// APIServerPID is the id of the API server's process.
func (c *Cluster) APIServerPID() int { return c.plane[0].PID() }
