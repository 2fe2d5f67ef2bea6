//go:build !linux

package chart

import "os"

func ownExecutable() (string, error) { return os.Executable() }

func offerToKernel() {}

// residentBytes is not known here, which leaves the limit to the renderer's own watchMemory.
func residentBytes(int) int { return 0 }
