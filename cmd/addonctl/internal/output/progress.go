package output

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	polling "k8s.io/apimachinery/pkg/util/wait"

	"addonctl.dev/addonctl/lifecycle/report"
)

// Progress shows the steps of running operations: live on a terminal, and as plain lines elsewhere.
// It is safe for concurrent use.
type Progress struct {
	stream Stream
	// labelWidth aligns the lines of several add-ons.
	labelWidth int
	stop       func()

	mutex sync.Mutex
	shown map[report.Step]bool
	// run and waits are redrawn below the finished lines, on a terminal.
	run   stepRun
	waits []wait
	drawn int
	frame int
}

type wait struct {
	cluster, addon, what string
	since                time.Time
}

const (
	frameTime = 120 * time.Millisecond
	// mostWaits keeps what is redrawn within a small window.
	mostWaits = 10
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// StartProgress begins to show progress on the add-ons with those names. Stop must be called.
func StartProgress(stream Stream, names []string) *Progress {
	ctx, stop := context.WithCancel(context.Background())
	p := &Progress{stream: stream, shown: map[report.Step]bool{}, stop: stop}
	for _, name := range names {
		p.labelWidth = max(p.labelWidth, width(name))
	}
	if stream.Terminal {
		go func() { _ = polling.PollUntilContextCancel(ctx, frameTime, false, p.spin) }() // Its only error is that of Stop.
	}
	return p
}

// spin turns the spinner. It never asks the polling to end.
func (p *Progress) spin(context.Context) (done bool, err error) {
	p.update(func() []string {
		p.frame++
		return nil
	})
	return false, nil
}

// Report shows one step, or what is waited for. The cluster is empty unless there are several.
func (p *Progress) Report(cluster string, event report.Progress) {
	p.update(func() []string {
		p.labelWidth = max(p.labelWidth, width(event.Addon)) // A cluster may declare add-ons that the command does not name.
		at := slices.IndexFunc(p.waits, func(w wait) bool { return w.cluster == cluster && w.addon == event.Addon })
		now := wait{cluster, event.Addon, event.Waiting, time.Now()}
		if at >= 0 {
			if event.Step == nil && p.waits[at].what == event.Waiting {
				return nil
			}
			now.since = p.waits[at].since
			p.waits = slices.Delete(p.waits, at, at+1)
		}
		if event.Step != nil {
			return p.step(cluster, event.Addon, *event.Step)
		}
		if event.Waiting == "" {
			return nil
		}
		p.waits = append(p.waits, now)
		if p.stream.Terminal {
			return nil
		}
		return []string{p.waitLine(now)}
	})
}

func (p *Progress) step(cluster, addon string, step report.Step) (finished []string) {
	p.shown[identity(step)] = true
	step.Addon = addon
	switch {
	case !p.stream.Terminal:
		return stepRun{step}.lines(p.stream, p.label(cluster, addon), 0)
	case cluster != "":
		return nil // The steps of a whole fleet would only scroll by.
	case !p.run.continuedBy(step):
		finished, p.run = p.runLines(), nil
	}
	p.run = append(p.run, step)
	return finished
}

func identity(step report.Step) report.Step {
	return report.Step{Action: step.Action, Object: step.Object, Reason: step.Reason}
}

// Shown reports whether a step has been shown.
func (p *Progress) Shown(step report.Step) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.shown[identity(step)]
}

// Finished says that one cluster of several is done.
func (p *Progress) Finished(cluster string, succeeded bool) {
	p.update(func() []string {
		p.waits = slices.DeleteFunc(p.waits, func(w wait) bool { return w.cluster == cluster })
		outcome := p.stream.paint(red, "failed")
		if succeeded {
			outcome = p.stream.paint(green, "succeeded")
		}
		return []string{p.stream.paint(plain, "["+cluster+"] ") + outcome}
	})
}

// Note shows one line of addonctl's own.
func (p *Progress) Note(text string) {
	p.update(func() []string {
		finished := p.runLines()
		p.run = nil
		return append(finished, p.stream.paint(yellow, text))
	})
}

// Stop leaves the finished lines, and removes the rest.
func (p *Progress) Stop() {
	p.stop()
	p.update(func() []string {
		finished := p.runLines()
		p.run, p.waits = nil, nil
		if len(p.shown) > 0 && p.stream.Terminal {
			finished = append(finished, "")
		}
		return finished
	})
}

// update changes the state, prints the lines that the change finished, and redraws the live ones below them.
func (p *Progress) update(change func() (finished []string)) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var out strings.Builder
	if p.drawn > 0 {
		fmt.Fprintf(&out, "\r\x1b[%dA\x1b[J", p.drawn)
	}
	for _, line := range change() {
		out.WriteString(line + "\n")
	}
	live := p.liveLines()
	p.drawn = len(live)
	if p.drawn > 0 {
		// With wrapping off each line takes one row, whatever the width of the window.
		out.WriteString("\x1b[?7l" + strings.Join(live, "\n") + "\x1b[?7h\n")
	}
	if out.Len() > 0 {
		_, _ = io.WriteString(p.stream, out.String()) // Lost progress is no reason to stop an operation.
	}
}

func (p *Progress) liveLines() []string {
	if !p.stream.Terminal {
		return nil
	}
	lines := p.runLines()
	for _, w := range p.waits[:min(len(p.waits), mostWaits)] {
		lines = append(lines, p.waitLine(w))
	}
	if more := len(p.waits) - mostWaits; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return lines
}

func (p *Progress) runLines() []string {
	if len(p.run) == 0 {
		return nil
	}
	return p.run.lines(p.stream, p.label("", p.run[0].Addon), p.labelWidth+2)
}

func (p *Progress) waitLine(w wait) string {
	state := "waiting:"
	if p.stream.Terminal {
		state = fmt.Sprintf("%c %s", spinner[p.frame%len(spinner)], time.Since(w.since).Truncate(time.Second))
	}
	return p.label(w.cluster, w.addon) + p.stream.paint(cyan, fmt.Sprintf("%-9s ", state)) + p.stream.paint(plain, w.what)
}

func (p *Progress) label(cluster, addon string) string {
	if cluster != "" {
		cluster = "[" + cluster + "] "
	}
	return p.stream.paint(bold, fmt.Sprintf("%s%-*s  ", cluster, p.labelWidth, addon))
}
