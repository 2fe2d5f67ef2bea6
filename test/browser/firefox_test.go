// Package browser tests the HTML report in a real Firefox, which it drives over WebDriver BiDi.
package browser

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/websocket"

	"addonctl.dev/addonctl/test/internal/process"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

var screenshots = flag.String("screenshots", "", "save what the browser shows in this `folder`")

// patience only bounds a test that fails.
const patience = 3 * time.Minute

// TestMain runs the tests where there is no route out, since a browser also calls its makers.
func TestMain(m *testing.M) {
	err := sandbox.Isolate(func() error {
		_, _, err := programs.Firefox(context.Background())
		return err
	})
	switch {
	case errors.Is(err, sandbox.ErrNoNamespace) && os.Getenv("CI") == "":
		fmt.Println("LEFT OUT: the tests in a browser, since", err)
	case err != nil:
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	default:
		m.Run()
	}
}

type params = map[string]any

// tab is the one tab of a browser.
type tab struct {
	t       *testing.T
	socket  *websocket.Conn
	context string
	calls   int
	// complaints are what the page has logged, and requests the addresses that it has asked for.
	complaints, requests []string
}

func startFirefox(t *testing.T) *tab {
	program, env, err := programs.Firefox(t.Context())
	require.NoError(t, err)
	home, port := t.TempDir(), process.Port()
	origin := "http://" + process.Address(port)
	firefox, err := process.Start(filepath.Join(home, "log"), append(env, "HOME="+home), program,
		"--headless", "--no-remote", "--profile", home, "--remote-debugging-port", fmt.Sprint(port), "--remote-allow-origins", origin)
	require.NoError(t, err)
	t.Cleanup(func() { firefox.Stop(10 * time.Second) })

	b := &tab{t: t}
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		b.socket, err = websocket.Dial("ws://"+process.Address(port)+"/session", "", origin)
		assert.NoError(c, err, firefox.Tail(2000))
	}, patience, 200*time.Millisecond)
	t.Cleanup(func() { _ = b.socket.Close() })

	b.call("session.new", params{"capabilities": params{}})
	var created struct{ Context string }
	require.NoError(t, json.Unmarshal(b.call("browsingContext.create", params{"type": "tab"}), &created))
	b.context = created.Context
	b.call("session.subscribe", params{"events": []string{"log.entryAdded", "network.beforeRequestSent"}, "contexts": []string{b.context}})
	return b
}

// call sends a command, and notes the events that come before its result.
func (b *tab) call(method string, p params) json.RawMessage {
	b.t.Helper()
	b.calls++
	require.NoError(b.t, b.socket.SetDeadline(time.Now().Add(patience)))
	require.NoError(b.t, websocket.JSON.Send(b.socket, params{"id": b.calls, "method": method, "params": p}))
	for {
		var message struct {
			Type, Method, Message string
			Result                json.RawMessage
			Params                struct {
				Text    string
				Request struct{ URL string }
			}
		}
		require.NoError(b.t, websocket.JSON.Receive(b.socket, &message))
		switch message.Method {
		case "log.entryAdded":
			b.complaints = append(b.complaints, message.Params.Text)
		case "network.beforeRequestSent":
			b.requests = append(b.requests, message.Params.Request.URL)
		case "":
			require.Equal(b.t, "success", message.Type, "%s: %s", method, message.Message)
			return message.Result
		}
	}
}

func (b *tab) open(url string, width int) {
	b.call("browsingContext.setViewport", params{"context": b.context, "viewport": params{"width": width, "height": 900}})
	b.call("browsingContext.navigate", params{"context": b.context, "url": url, "wait": "complete"})
}

// evaluate gives the value of a JavaScript expression, in which all(SELECTOR) lists elements.
func evaluate[T any](b *tab, expression string) (value T) {
	b.t.Helper()
	script := "((all) => JSON.stringify(" + expression + "))((selector) => [...document.querySelectorAll(selector)])"
	result := b.call("script.evaluate", params{"expression": script, "target": params{"context": b.context}, "awaitPromise": false})
	var answer struct{ Result struct{ Value string } }
	require.NoError(b.t, json.Unmarshal(result, &answer))
	require.NoError(b.t, json.Unmarshal([]byte(answer.Result.Value), &value), "%s", result)
	return value
}

// click moves the mouse to an element, so it misses one that is hidden or covered.
func (b *tab) click(selector string) {
	b.t.Helper()
	at := evaluate[[2]int](b, fmt.Sprintf(`all(%q).map((e) => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
	})[0]`, selector))
	b.perform("pointer", params{"type": "pointerMove", "x": at[0], "y": at[1]},
		params{"type": "pointerDown", "button": 0}, params{"type": "pointerUp", "button": 0})
}

func (b *tab) press(keys string) {
	var actions []params
	for _, key := range keys {
		actions = append(actions, params{"type": "keyDown", "value": string(key)}, params{"type": "keyUp", "value": string(key)})
	}
	b.perform("key", actions...)
}

func (b *tab) perform(device string, actions ...params) {
	b.call("input.performActions", params{"context": b.context, "actions": []params{{"type": device, "id": device, "actions": actions}}})
}

func (b *tab) screenshot(name string) {
	if *screenshots == "" {
		return
	}
	var picture struct{ Data []byte }
	result := b.call("browsingContext.captureScreenshot", params{"context": b.context, "origin": "document"})
	require.NoError(b.t, json.Unmarshal(result, &picture))
	require.NoError(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), picture.Data, 0o644))
}
