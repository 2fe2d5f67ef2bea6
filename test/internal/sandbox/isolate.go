package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	isolatedVariable = "ADDONCTL_SANDBOX_ISOLATED"
	// noLoopback is the exit status of a run that got a namespace and may not use it, as under AppArmor's restriction.
	noLoopback = 97
)

// ErrNoNamespace says that this user may not make a network namespace.
var ErrNoNamespace = errors.New("the sandbox needs a network namespace of its own; run as root, or allow unprivileged user namespaces")

// Isolated reports whether this process runs in a network namespace that Isolate made.
func Isolated() bool { return os.Getenv(isolatedVariable) != "" }

// Isolate runs this program again in a new network namespace that holds only loopback, and exits as that run does.
// In that run it returns. prepare comes first, while the network is still there. The files are inherited from 3 on.
func Isolate(prepare func() error, files ...*os.File) error {
	if Isolated() {
		if raiseLoopback() != nil {
			os.Exit(noLoopback)
		}
		return nil
	}
	if err := prepare(); err != nil {
		return err
	}
	status, err := runIsolated(files)
	if err == nil {
		os.Exit(status)
	}
	return err
}

func runIsolated(files []*os.File) (status int, err error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	cmd := exec.Command(self, os.Args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = os.Stdin, os.Stdout, os.Stderr, files
	cmd.Env = append(os.Environ(), isolatedVariable+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGTERM}
	if os.Geteuid() != 0 {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return 0, fmt.Errorf("%w (%w)", ErrNoNamespace, err)
	}
	go func() {
		for s := range signals {
			_ = cmd.Process.Signal(s) // It may have ended already.
		}
	}()
	var exit *exec.ExitError
	if err := cmd.Wait(); err != nil && !errors.As(err, &exit) {
		return 0, err
	}
	if cmd.ProcessState.ExitCode() == noLoopback {
		return 0, ErrNoNamespace
	}
	return cmd.ProcessState.ExitCode(), nil
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request, err := unix.NewIfreq("lo")
	if err == nil {
		request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
		err = unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
	}
	return errors.Join(err, unix.Close(socket))
}
