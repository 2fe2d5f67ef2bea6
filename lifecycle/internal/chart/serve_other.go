//go:build !linux

package chart

import "os"

func ownExecutable() (string, error) { return os.Executable() }

// limitProcess leaves the limit to watchMemory.
func limitProcess() {}
