package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
)

const staleWebhook = `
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

func enable(c kit.Cluster, status int, flags ...string) report.Result {
	c.T.Helper()
	return c.Change(status, slices.Concat([]string{"enable", "vpa"}, kit.Brisk, flags)...)
}

// askWebhook returns nil if the admission controller answers. It shares no code with addonctl's own proof.
func askWebhook(c kit.Cluster) error {
	invalid := strings.Replace(kit.VPA("probe", "apps/v1", "Deployment"), "Recreate", "Recreate, minReplicas: -1", 1)
	err := c.Create(context.Background(), c.Parse(invalid)[0], client.DryRunAll)
	if err == nil || !strings.Contains(err.Error(), `"vpa.k8s.io" denied`) {
		return fmt.Errorf("the webhook did not deny an invalid VPA: %v", err) //nolint:errorlint // It may be nil.
	}
	return nil
}

func readMetrics(c kit.Cluster) error {
	ctx := context.Background()
	nodes, err := c.Clientset.CoreV1().Nodes().List(ctx, metav1.ListOptions{Limit: 1})
	if err != nil {
		return err
	}
	return c.Clientset.RESTClient().Get().AbsPath("/apis/metrics.k8s.io/v1beta1/nodes", nodes.Items[0].Name).MaxRetries(0).Do(ctx).Error()
}

// throughout sends a steady stream of calls while do runs, and requires that none fails.
func throughout(c kit.Cluster, do func(), calls ...func(kit.Cluster) error) {
	ctx, stop := context.WithCancel(c.T.Context())
	var stream sync.WaitGroup
	count := 0
	stream.Go(func() {
		for ticks := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-ticks {
			for _, call := range calls {
				count++
				assert.NoError(c.T, call(c))
			}
		}
	})
	func() {
		defer stream.Wait()
		defer stop()
		do()
	}()
	require.Positive(c.T, count)
}

// follow runs the commands of a remedy as they are printed, and returns how many there were.
func follow(c kit.Cluster, remedy string) int {
	c.T.Helper()
	commands := 0
	for line := range strings.Lines(remedy) {
		if strings.HasPrefix(line, "kubectl ") || strings.HasPrefix(line, "addonctl ") {
			c.Shell(line)
			commands++
		}
	}
	return commands
}
