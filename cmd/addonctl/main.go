// Command addonctl turns Kubernetes add-ons on, proves that they work, and keeps them working.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"addonctl.dev/addonctl/cmd/addonctl/internal/command"
	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/lifecycle"
)

// version is set by a release build, with -ldflags "-X main.version=1.2.3".
var version string

func main() {
	lifecycle.ServeRenders()
	info, _ := debug.ReadBuildInfo()
	build.Version = command.ChooseVersion(version, info, build.Version)
	os.Exit(command.Run(interruptible(), os.Args, command.Streams{
		In:  os.Stdin,
		Out: output.Detect(os.Stdout, os.Getenv),
		Err: output.Detect(os.Stderr, os.Getenv),
	}))
}

// interruptible ends at the first Ctrl-C, so that an operation can stop in order. The second one exits.
func interruptible() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		<-signals
		os.Exit(command.ExitFailed)
	}()
	return ctx
}
