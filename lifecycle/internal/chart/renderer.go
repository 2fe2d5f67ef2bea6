package chart

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// toRenderer is a line of a renderer's input: a chart to render, or else the answer to a lookup.
type toRenderer struct {
	Input *Input `json:",omitempty"`
	// Found is empty if the lookup found nothing.
	Found []byte `json:",omitempty"`
}

// fromRenderer is a line of a renderer's output. It has one field.
type fromRenderer struct {
	Lookup  *lookupQuery `json:",omitempty"`
	Output  *Output      `json:",omitempty"`
	Failure string       `json:",omitempty"`
}

var errRendererEnded = errors.New("the process that renders the chart ended")

// renderer is the parent's handle on a child process that runs Serve.
type renderer struct {
	process *exec.Cmd
	stdin   io.Closer
	input   *json.Encoder
	output  *json.Decoder
	stderr  firstBytes
	// overLimit is set when the parent kills the process for its memory.
	overLimit bool

	reused bool
	expiry *time.Timer
}

func startRenderer() (*renderer, error) {
	if !canServe.Load() {
		return nil, errors.New("this program cannot render charts: it must call lifecycle.ServeRenders first")
	}
	path, err := ownExecutable()
	if err != nil {
		return nil, fmt.Errorf("find this program, to render the chart: %w", err)
	}
	r := &renderer{process: &exec.Cmd{Path: path, Args: []string{os.Args[0], rendererArgument}, Env: []string{}}}
	r.process.Stderr = &r.stderr
	input, inputErr := r.process.StdinPipe()
	output, outputErr := r.process.StdoutPipe()
	err = errors.Join(inputErr, outputErr)
	if err == nil {
		err = r.process.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("start a process to render the chart: %w", err)
	}
	r.stdin, r.input, r.output = input, json.NewEncoder(input), json.NewDecoder(output)
	return r, nil
}

// render sends a chart, and answers its lookups until the result comes. After an error the process has ended.
func (r *renderer) render(ctx context.Context, lookups *clusterLookups, in *Input, limit time.Duration) (*fromRenderer, error) {
	message, left := toRenderer{Input: in}, limit
	for {
		sent := time.Now()
		reply, err := r.exchange(ctx, message, left)
		left -= time.Since(sent)
		if err != nil {
			r.stop()
			switch {
			case ctx.Err() != nil:
				return nil, ctx.Err()
			case in.Overlay != nil && !errors.Is(r.whyEnded(err), errRendererEnded), in.Overlay != nil && left <= 0:
				return nil, unusablef("the overlay takes more than %s or %d MiB of memory to build", limit, MaxRenderMemory>>20)
			case left <= 0:
				return nil, unusablef("the chart takes more than %s to render; look for a loop in its templates", limit)
			}
			return nil, r.whyEnded(err)
		}
		if reply.Lookup == nil {
			return reply, nil
		}
		found, err := lookups.find(ctx, *reply.Lookup)
		if err != nil {
			r.stop()
			return nil, err
		}
		message = toRenderer{Found: found}
	}
}

// exchange sends a line and reads one. It kills the process when the time is up.
func (r *renderer) exchange(ctx context.Context, message toRenderer, left time.Duration) (*fromRenderer, error) {
	ctx, cancel := context.WithTimeout(ctx, left)
	defer cancel()
	spare := context.AfterFunc(ctx, func() { _ = r.process.Process.Kill() })
	var watch sync.WaitGroup
	watch.Go(func() { r.watchResident(ctx) })
	reply := &fromRenderer{}
	err := r.input.Encode(message)
	if err == nil {
		err = r.output.Decode(reply)
	}
	spared := spare()
	cancel()
	watch.Wait()
	if !spared || r.overLimit {
		return nil, errRendererEnded
	}
	return reply, err
}

// watchResident backs up the renderer's own watch, which the garbage collector can hold up while a huge allocation is filled.
func (r *renderer) watchResident(ctx context.Context) {
	_ = wait.PollUntilContextCancel(ctx, 10*time.Millisecond, false, func(context.Context) (bool, error) {
		if residentBytes(r.process.Process.Pid) <= MaxRenderMemory {
			return false, nil
		}
		r.overLimit = true
		return true, r.process.Process.Kill()
	})
}

func (r *renderer) stop() {
	_ = r.stdin.Close()
	_ = r.process.Process.Kill() // It may have ended by itself.
	_ = r.process.Wait()         // whyEnded reads the state.
}

// whyEnded explains the end of a stopped process. Go's runtime tells its fatal errors apart only by their text.
func (r *renderer) whyEnded(cause error) error {
	said := func(text string) bool { return bytes.Contains(r.stderr, []byte(text)) }
	switch {
	case said("stack overflow"):
		return unusablef("the chart recurses without end; look for a template or a value that includes itself")
	case r.overLimit, said(outOfMemory), said("cannot allocate memory"), said("failed to allocate"):
		return unusablef("the chart needs more than %d MiB of memory to render; look for a loop in its templates", MaxRenderMemory>>20)
	}
	return fmt.Errorf("%w (%s): %s", errRendererEnded, r.process.ProcessState, cause.Error())
}

// firstBytes keeps the start of what is written to it.
type firstBytes []byte

func (b *firstBytes) Write(data []byte) (int, error) {
	const most = 4096
	*b = append(*b, data[:min(len(data), most-len(*b))]...)
	return len(data), nil
}
