package node

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"addonctl.dev/addonctl/test/internal/process"
)

type container struct {
	pod  *pod
	spec *corev1.Container
	// ports maps the ports that the pod declares to the real ones. It is complete before process is set.
	ports     map[int]int
	process   atomic.Pointer[process.Process]
	startedAt atomic.Int64

	status corev1.ContainerStatus
	// next is when to start the program, or to probe it, again.
	next time.Time
}

// advance starts, probes or restarts the program, whichever is due.
func (c *container) advance(ctx context.Context) {
	c.status.Name, c.status.Image = c.spec.Name, c.spec.Image
	if running := c.status.State.Running; running != nil {
		select {
		case <-c.process.Load().Done():
			c.noteExit(running)
		default:
		}
	}
	switch {
	case time.Now().Before(c.next):
	case c.status.State.Running == nil:
		c.start(ctx)
	default:
		for _, mount := range c.spec.VolumeMounts {
			_, _ = c.pod.volume(ctx, mount.Name) // A kubelet keeps the old files too when it cannot read the Secret.
		}
		c.status.Ready = c.probe(ctx)
		if c.status.Ready {
			c.next = time.Now().Add(2 * time.Second)
		}
	}
}

func (c *container) wait(reason, message string, delay time.Duration) {
	c.status.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
	c.status.Ready, c.next = false, time.Now().Add(delay)
}

func (c *container) noteExit(running *corev1.ContainerStateRunning) {
	ended := c.process.Load()
	c.status.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{
		ExitCode: int32(ended.ExitCode()), Reason: "Error", StartedAt: running.StartedAt, FinishedAt: metav1.Now(),
	}
	if c.spec.TerminationMessagePolicy == corev1.TerminationMessageFallbackToLogsOnError {
		c.status.LastTerminationState.Terminated.Message = ended.Tail(2048)
	}
	c.wait("CrashLoopBackOff", "back-off restarting failed container", time.Second<<min(c.status.RestartCount, 3))
	c.status.RestartCount++
}

func (c *container) start(ctx context.Context) {
	image, err := pull(ctx, c.spec.Image, c.pod.dir)
	if err != nil {
		c.wait("ErrImagePull", err.Error(), time.Minute)
		return
	}
	args, err := c.arguments(ctx, image)
	var started *process.Process
	if err == nil {
		started, err = process.Start(filepath.Join(c.pod.dir, c.spec.Name+".log"), append(c.environment(), image.env...), image.path, args...)
	}
	if err != nil {
		c.wait("ContainerCreating", err.Error(), 500*time.Millisecond)
		return
	}
	c.startedAt.Store(time.Now().Unix())
	c.process.Store(started)
	c.status.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}}
	if probe := c.spec.ReadinessProbe; probe != nil {
		c.next = time.Now().Add(time.Duration(probe.InitialDelaySeconds) * time.Second)
	}
}

// prober accepts any certificate, as a kubelet's does.
var prober = &http.Client{Timeout: 5 * time.Second, Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}

func (c *container) probe(ctx context.Context) bool {
	switch probe := c.spec.ReadinessProbe; {
	case probe == nil:
		return true
	case probe.TCPSocket != nil:
		connection, err := net.Dial("tcp", c.address(probe.TCPSocket.Port))
		return err == nil && connection.Close() == nil
	case probe.HTTPGet != nil:
		url := fmt.Sprintf("%s://%s%s", strings.ToLower(string(probe.HTTPGet.Scheme)), c.address(probe.HTTPGet.Port), probe.HTTPGet.Path)
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return false
		}
		response, err := prober.Do(request)
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}
	return false
}

func (c *container) address(port intstr.IntOrString) string {
	number := port.IntValue()
	for _, declared := range c.spec.Ports {
		if port.Type == intstr.String && declared.Name == port.StrVal {
			number = int(declared.ContainerPort)
		}
	}
	return process.Address(c.ports[number])
}
