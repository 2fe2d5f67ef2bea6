package node

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

// quiet hides the failed handshakes that a self-signed certificate is there to cause.
var quiet = log.New(io.Discard, "", 0)

// serveUsage answers metrics-server as a kubelet does.
func (n *Node) serveUsage(w http.ResponseWriter, _ *http.Request) {
	now := time.Now().UnixMilli()
	sample := func(name, labels string, value float64) {
		_, _ = fmt.Fprintf(w, "%s%s %g %d\n", name, labels, value, now)
	}
	// The node's own use is that of the process that it lives in.
	seconds, bytes := Usage(os.Getpid())
	sample("node_cpu_usage_seconds_total", "", seconds)
	sample("node_memory_working_set_bytes", "", bytes)
	n.each(func(p *pod, c *container) {
		if seconds, bytes := Usage(c.process.Load().PID()); bytes > 0 {
			labels := fmt.Sprintf("{container=%q,namespace=%q,pod=%q}", c.spec.Name, p.spec.Namespace, p.spec.Name)
			sample("container_cpu_usage_seconds_total", labels, seconds)
			sample("container_memory_working_set_bytes", labels, bytes)
			sample("container_start_time_seconds", labels, float64(c.startedAt.Load()))
		}
	})
}

// Usage returns a process's CPU time and resident memory, or zeros when it is gone.
func Usage(pid int) (seconds, bytes float64) {
	scan := func(path, format string, into ...any) {
		if text, err := os.ReadFile(path); err == nil {
			_, _ = fmt.Sscanf(string(text), format, into...)
		}
	}
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid)) // The pattern is valid.
	for _, thread := range threads {
		var nanoseconds float64
		scan(thread, "%g", &nanoseconds)
		seconds += nanoseconds / 1e9
	}
	var size, resident float64
	scan(fmt.Sprintf("/proc/%d/statm", pid), "%g %g", &size, &resident)
	return seconds, resident * float64(os.Getpagesize())
}
