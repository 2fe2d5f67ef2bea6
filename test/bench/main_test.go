// Package bench measures addonctl against Helm and kubectl on real API servers. Each pair runs in turn, in one run.
package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/node"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

func TestMain(m *testing.M) { kit.Main(m, sandbox.RealPrograms, "1.33", "1.34") }

// samples are seconds or MiB.
type samples []float64

func (s *samples) time(do func()) {
	began := time.Now()
	do()
	*s = append(*s, time.Since(began).Seconds())
}

func (s samples) median() float64 { return slices.Sorted(slices.Values(s))[len(s)/2] }

// figure prints one result beside its target. A miss is reported, and fails nothing.
func figure(what string, value, atMost float64, format string, evidence ...any) {
	verdict := "met"
	if value > atMost {
		verdict = "MISSED"
	}
	fmt.Printf("%-52s %8.2f  target %-5g %-6s  %s\n", what, value, atMost, verdict, fmt.Sprintf(format, evidence...))
}

// withCluster ends the cluster before the next one starts, so that it takes no CPU from that one.
func withCluster(b *testing.B, workloads sandbox.Workloads, use func(kit.Cluster)) {
	c := kit.Start(b, sandbox.Options{Workloads: workloads})
	use(c)
	if err := c.Stop(); err != nil {
		b.Fatal(err)
	}
}

// awaitCalm waits until the API server has done with its own start.
func awaitCalm(c kit.Cluster) {
	last, _ := node.Usage(c.APIServerPID())
	c.Eventually("the API server is idle", func() bool {
		time.Sleep(500 * time.Millisecond)
		now, _ := node.Usage(c.APIServerPID())
		used := now - last
		last = now
		return used < 0.05
	})
}

func residentMiB(pid int) float64 {
	_, bytes := node.Usage(pid)
	return bytes / (1 << 20)
}
