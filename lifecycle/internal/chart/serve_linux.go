package chart

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// ownExecutable still names this program after its file was replaced or deleted.
func ownExecutable() (string, error) { return "/proc/self/exe", nil }

// limitProcess adds the kernel's guards to watchMemory. The renderer works without them, so errors are ignored.
func limitProcess() {
	// When memory runs short, the kernel should take the renderer and not its parent.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)

	statm, _ := os.ReadFile("/proc/self/statm")
	var pages uint64
	if _, err := fmt.Sscan(string(statm), &pages); err != nil {
		return
	}
	// Go and the C library reserve far more addresses than they use.
	addresses := pages*uint64(os.Getpagesize()) + 4*MaxRenderMemory
	_ = unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: addresses, Max: addresses})
}
