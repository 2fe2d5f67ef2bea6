// Command sandbox leaves a cluster running, or stops it.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

var (
	kubernetes = flag.String("kubernetes", programs.DefaultKubernetes, "the version of Kubernetes, such as 1.33")
	selfSigned = flag.Bool("self-signed-kubelet", false, "give the node a self-signed certificate, as kind and kubeadm do")
	name       = flag.String("name", "default", "tells several sandboxes apart")
)

func main() {
	flag.Parse()
	verbs := map[string]func(dir string) error{"up": up, "hold": hold, "down": down}
	verb, known := verbs[flag.Arg(0)]
	if !known {
		fmt.Fprintln(os.Stderr, "usage: sandbox [flags] up|down")
		os.Exit(2)
	}
	if err := inSandboxDir(verb); err != nil {
		fmt.Fprintln(os.Stderr, "sandbox:", err)
		os.Exit(1)
	}
}

func inSandboxDir(verb func(dir string) error) error {
	cache, err := programs.CacheDir()
	if err != nil {
		return err
	}
	dir := filepath.Join(cache, "sandbox-"+filepath.Base(*name))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return verb(dir)
}

func provide() error { return sandbox.Provide(context.Background(), sandbox.RealPrograms, *kubernetes) }

// up starts a holder in the background, and passes on the one line that it prints.
func up(dir string) error {
	if err := provide(); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(dir, "holder.log"))
	if err != nil {
		return err
	}
	holder := exec.Command(self, append(os.Args[1:len(os.Args)-1], "hold")...)
	holder.Stderr, holder.SysProcAttr = log, &syscall.SysProcAttr{Setsid: true}
	output, err := holder.StdoutPipe()
	if err := errors.Join(err, holder.Start()); err != nil {
		return err
	}
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		complaint, _ := os.ReadFile(log.Name()) // It only adds to the message.
		return fmt.Errorf("the cluster did not start:\n%s", complaint)
	}
	fmt.Print(line)
	return nil
}

// hold runs the cluster until it is told to stop. It keeps a lock for as long, so that down never signals another process.
func hold(dir string) error {
	var inherited []*os.File
	if !sandbox.Isolated() {
		door, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return err
		}
		file, err := door.File()
		if err != nil {
			return err
		}
		inherited = append(inherited, file)
	}
	if err := sandbox.Isolate(provide, inherited...); err != nil {
		return err
	}
	pidFile, running, err := lock(dir, syscall.LOCK_NB)
	if err != nil || running {
		return errors.Join(err, errors.New("a sandbox is up already; stop it with: make sandbox-down"))
	}
	defer func() { _ = pidFile.Close() }()
	if err := os.WriteFile(pidFile.Name(), []byte(strconv.Itoa(os.Getpid())), 0o600); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	syscall.CloseOnExec(3)
	door, err := net.FileListener(os.NewFile(3, "door"))
	if err != nil {
		return err
	}
	cluster, err := sandbox.Start(ctx, sandbox.Options{
		Kubernetes: *kubernetes, Workloads: sandbox.RealPrograms, SelfSignedKubelet: *selfSigned,
	})
	if err != nil {
		return err
	}
	kubeconfig := filepath.Join(dir, "kubeconfig")
	err = cluster.OpenDoor(door, kubeconfig)
	if err == nil {
		fmt.Printf("export KUBECONFIG=%q PATH=%q:\"$PATH\" # logs are in %s\n", kubeconfig, cluster.Bin, cluster.Dir)
		<-ctx.Done()
	}
	return errors.Join(err, cluster.Stop())
}

func lock(dir string, flags int) (file *os.File, held bool, err error) {
	file, err = os.OpenFile(filepath.Join(dir, "pid"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, false, err
	}
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|flags)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return file, true, nil
	}
	return file, false, err
}

func down(dir string) error {
	pidFile, running, err := lock(dir, syscall.LOCK_NB)
	if err != nil {
		return err
	}
	if running {
		text, err := os.ReadFile(pidFile.Name())
		pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
		if err != nil || pid <= 1 {
			return fmt.Errorf("the sandbox is still starting; try again: %w", err)
		}
		if err := syscall.Kill(pid, syscall.SIGTERM); err != nil {
			return err
		}
		if _, _, err := lock(dir, 0); err != nil {
			return err
		}
	}
	return os.RemoveAll(dir)
}
