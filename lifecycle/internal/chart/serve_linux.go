package chart

import (
	"fmt"
	"os"
)

// ownExecutable still names this program after its file was replaced or deleted.
func ownExecutable() (string, error) { return "/proc/self/exe", nil }

// offerToKernel asks the kernel to end the renderer, and not its parent, when memory runs short.
func offerToKernel() { _ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) }

// residentBytes is the memory that a process has filled, or 0 if that is not known.
func residentBytes(pid int) int {
	statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	var size, resident, shared int
	if _, err := fmt.Sscan(string(statm), &size, &resident, &shared); err != nil {
		return 0
	}
	return (resident - shared) * os.Getpagesize()
}
