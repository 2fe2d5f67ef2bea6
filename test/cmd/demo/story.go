package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"addonctl.dev/addonctl/test/internal/node"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

const (
	namespace    = "addonctl-demo"
	staleWebhook = `
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: vpa-webhook}
webhooks:
  - name: vpa.k8s.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    objectSelector: {matchLabels: {legacy: "true"}}
    clientConfig: {service: {namespace: kube-system, name: vpa-webhook}}
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
`
	workload = `
{apiVersion: v1, kind: Namespace, metadata: {name: %[1]s}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop, namespace: %[1]s}
spec:
  replicas: 2
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec: {containers: [{name: main, image: "%[2]s", resources: {requests: {cpu: 1m, memory: 8Mi}}}]}
`
	autoscaler = `
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: shop, namespace: ` + namespace + `}
spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}, updatePolicy: {updateMode: Recreate}}
`
	// scaler keeps the worker at zero until the shop has more than two pods.
	scaler = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: worker, namespace: %[1]s}
spec:
  selector: {matchLabels: {app: worker}}
  template: {metadata: {labels: {app: worker}}, spec: {containers: [{name: main, image: "%[2]s"}]}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: worker, namespace: %[1]s}
spec:
  scaleTargetRef: {name: worker}
  pollingInterval: 2
  cooldownPeriod: 1
  triggers: [{type: kubernetes-workload, metadata: {podSelector: app=shop, value: "1", activationValue: "2"}}]
`
	showPods = "kubectl get pods -l app=shop -n " + namespace +
		" -o 'custom-columns=POD:.metadata.name,CPU:.spec.containers[0].resources.requests.cpu," +
		"MEMORY:.spec.containers[0].resources.requests.memory'"
)

// story runs commands as a user would type them. After the first failure it does nothing more.
type story struct {
	ctx              context.Context
	kubeconfig, path string
	began            time.Time
	err              error
}

func (s *story) tell() {
	s.say("An earlier VPA has left its webhook behind. Helm would refuse to install over it")
	s.pipe(staleWebhook, "kubectl apply -f -")
	s.say("A workload asks for far too little")
	s.pipe(fmt.Sprintf(workload, namespace, node.IdleImage), "kubectl apply -f -")
	s.say("One command adopts the webhook, installs VPA and what it needs, and proves that it works")
	s.run("addonctl enable vpa --set recommender.extraArgs.recommender-interval=3s --set updater.extraArgs.updater-interval=5s")
	s.run(showPods)
	s.say("Give the workload a VPA, and wait for the real updater and admission controller")
	s.pipe(autoscaler, "kubectl apply -f -")
	s.awaitResized()
	s.run(showPods)
	s.say("Change one setting. The others stay")
	s.run("addonctl update vpa --set recommender.extraArgs.recommendation-margin-fraction=0.2")
	s.run("kubectl get addon vpa -o 'jsonpath={.status.effective.values}{\"\\n\"}'")
	s.say("Turn KEDA on too, and let it scale an idle worker to zero")
	s.run("addonctl enable keda")
	s.pipe(fmt.Sprintf(scaler, namespace, node.IdleImage), "kubectl apply -f -")
	s.awaitWorkers(0)
}

func (s *story) awaitWorkers(count int) {
	s.run(fmt.Sprintf("kubectl wait -n %s deployment/worker --for='jsonpath={.spec.replicas}=%d' --timeout=5m", namespace, count))
}

func (s *story) upgrade(cluster *sandbox.Cluster) {
	s.say("Ask what a cluster upgrade would change")
	s.run("addonctl upgrade check --to 1.34")
	s.say("Restart the control plane as Kubernetes 1.34, on the same etcd")
	if s.err == nil {
		cluster.StopPlane()
		s.err = cluster.StartPlane(s.ctx, "1.34")
	}
	s.say("The upgrade comes with new Addons that omit everything. Elsewhere that has uninstalled both")
	for _, name := range []string{"vpa", "keda"} {
		s.pipe("{apiVersion: addonctl.dev/v1alpha1, kind: Addon, metadata: {name: "+name+"}, spec: {}}", "kubectl replace -f -")
	}
	s.say("The manager would notice by itself. Without one, a pipeline runs this")
	s.run("addonctl reconcile")
	s.run("addonctl history vpa")
	s.run("addonctl status")
	s.say("Both still work: the shop's new pod is sized by VPA, and KEDA wakes the worker")
	s.run("kubectl scale -n " + namespace + " deployment/shop --replicas=3")
	s.awaitWorkers(3)
	s.run(showPods)
	s.say("Done")
}

func (s *story) say(format string, a ...any) {
	if s.err == nil {
		fmt.Printf("\n== [%3.0fs] %s\n", time.Since(s.began).Seconds(), fmt.Sprintf(format, a...))
	}
}

func (s *story) run(line string) { s.pipe("", line) }

func (s *story) pipe(stdin, line string) {
	if s.err != nil {
		return
	}
	fmt.Println("$", line)
	cmd := programs.Command(s.ctx, s.kubeconfig, "sh", "-c", line)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(cmd.Env, "PATH="+s.path), strings.NewReader(stdin), os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		s.err = fmt.Errorf("%s: %w", line, err)
	}
}

func (s *story) awaitResized() {
	if s.err != nil {
		return
	}
	err := wait.PollUntilContextTimeout(s.ctx, time.Second, 5*time.Minute, true, func(ctx context.Context) (bool, error) {
		cmd := programs.Command(ctx, s.kubeconfig, "sh", "-c", "kubectl get pods -n "+namespace+" -o 'jsonpath={..vpaUpdates}'")
		cmd.Env = append(cmd.Env, "PATH="+s.path)
		result, err := programs.Run(cmd)
		return result.Stdout != "", err
	})
	if err != nil {
		s.err = fmt.Errorf("wait for a resized pod: %w; ask why with: addonctl doctor -n %s", err, namespace)
	}
}
