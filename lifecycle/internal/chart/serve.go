package chart

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// rendererArgument starts this program as a renderer.
const rendererArgument = "--serve-chart-renders"

// outOfMemory is what Go's runtime says when it gets no more, and what a renderer says at its limit.
const outOfMemory = "out of memory"

// canServe is set once Serve was called. Without that, a child would run the program itself.
var canServe atomic.Bool

// Serve must be called first in main, and in TestMain. Helm's engine cannot be cancelled, so Render starts this program again as a
// renderer. In that process Serve renders charts and then exits. In any other it returns at once.
func Serve() {
	if len(os.Args) != 2 || os.Args[1] != rendererArgument {
		canServe.Store(true)
		return
	}
	log.SetOutput(io.Discard)   // Helm's warnings quote values.
	signal.Ignore(os.Interrupt) // Ctrl-C reaches the parent too, which decides.
	runtime.GOMAXPROCS(2)       // One renders, and one watches the memory.
	debug.SetMaxStack(MaxRenderMemory / 8)
	debug.SetMemoryLimit(MaxRenderMemory * 3 / 4)
	offerToKernel()
	http.DefaultTransport = noNetwork{}

	inbox, outbox := make(chan toRenderer), json.NewEncoder(os.Stdout)
	go readParent(inbox)
	ask := func(query lookupQuery) []byte {
		_ = outbox.Encode(fromRenderer{Lookup: &query}) // If the parent is gone, readParent exits.
		return (<-inbox).Found
	}
	for message := range inbox {
		done := make(chan struct{})
		go watchMemory(done)
		if err := outbox.Encode(serveOne(message.Input, ask)); err != nil {
			os.Exit(1)
		}
		close(done)
	}
}

// readParent exits when the input closes. So a renderer ends with its parent, even in the middle of a render.
func readParent(inbox chan<- toRenderer) {
	input := json.NewDecoder(os.Stdin)
	input.UseNumber()
	for {
		var message toRenderer
		if err := input.Decode(&message); err != nil {
			os.Exit(0)
		}
		inbox <- message
	}
}

func serveOne(in *Input, ask askParent) (reply fromRenderer) {
	defer func() {
		if recover() != nil {
			// The panic's text may quote an object.
			reply = fromRenderer{Failure: "the chart or a patch is malformed in a way that Helm or Kustomize cannot handle"}
		}
	}()
	output, err := renderHere(in, ask)
	if err != nil {
		return fromRenderer{Failure: shortened(err.Error())}
	}
	return fromRenderer{Output: output}
}

// watchMemory exits at the limit. Go counts an allocation before its pages are touched, so a huge one is mostly seen in time.
func watchMemory(done <-chan struct{}) {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"},
	}
	tick := time.Tick(5 * time.Millisecond)
	for {
		select {
		case <-done:
			return
		case <-tick:
		}
		metrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64()-samples[2].Value.Uint64() > MaxRenderMemory {
			fmt.Fprintln(os.Stderr, outOfMemory)
			os.Exit(1)
		}
	}
}
