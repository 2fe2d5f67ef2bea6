// Package process runs the sandbox's programs, so that none outlives the test that started it.
package process

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"
)

// Process is a running program.
type Process struct {
	// Log holds all that it prints.
	Log string

	cmd  *exec.Cmd
	done chan struct{}
}

// Start runs a program with only that environment, and appends its output to the log.
func Start(log string, env []string, program string, args ...string) (*Process, error) {
	output, err := os.OpenFile(log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	p := &Process{Log: log, cmd: exec.Command(program, args...), done: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.Env = output, output, append([]string{}, env...)
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	if err := errors.Join(p.cmd.Start(), output.Close()); err != nil {
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // ExitCode tells.
		close(p.done)
	}()
	return p, nil
}

// PID is the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Done is closed when the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// ExitCode is valid once the process has ended. A signal gives 137, as in a container.
func (p *Process) ExitCode() int {
	if code := p.cmd.ProcessState.ExitCode(); code >= 0 {
		return code
	}
	return 137
}

// Stop asks the process to end, and kills it after the grace. With no grace it only kills.
func (p *Process) Stop(grace time.Duration) {
	if p == nil {
		return
	}
	if grace > 0 {
		_ = p.cmd.Process.Signal(syscall.SIGTERM) // It may have ended already.
	}
	select {
	case <-p.done:
	case <-time.After(grace):
		_ = p.cmd.Process.Kill()
		<-p.done
	}
}

// Tail returns the end of the log.
func (p *Process) Tail(size int) string {
	log, _ := os.ReadFile(p.Log) // An unreadable log is an empty one.
	return string(log[max(0, len(log)-size):])
}

var handedOut atomic.Int32

// Port returns a free port that no other call returns. It lies below the range of outgoing connections,
// so it stays free while its program restarts.
func Port() int {
	const first, count = 12000, 20000
	for {
		port := first + (os.Getpid()*997+int(handedOut.Add(1)))%count
		if listener, err := net.Listen("tcp", Address(port)); err == nil && listener.Close() == nil {
			return port
		}
	}
}

// Address is a port on loopback.
func Address(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }
