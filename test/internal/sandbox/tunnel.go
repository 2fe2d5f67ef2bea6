package sandbox

import (
	"io"
	"net"
	"net/http"
	"sync"

	"addonctl.dev/addonctl/test/internal/node"
)

// tunnel carries all that the API server sends to webhooks, aggregated APIs and the node. It dials nothing but loopback.
type tunnel struct {
	server http.Server

	mutex sync.Mutex
	// resolve gives the loopback address behind a pod's address.
	resolve func(address string) (string, bool)
	// dropped is the port to which a firewall lets nothing through.
	dropped string
	open    map[net.Conn]string
}

func startTunnel(socket string) (*tunnel, error) {
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	t := &tunnel{open: map[net.Conn]string{}}
	t.server.Handler = t
	go func() { _ = t.server.Serve(listener) }() // It ends when the cluster stops.
	return t, nil
}

func (t *tunnel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host, port, _ := net.SplitHostPort(r.RequestURI)
	t.mutex.Lock()
	target, known, dropped := r.RequestURI, host == "127.0.0.1", port == t.dropped
	if !known && t.resolve != nil {
		target, known = t.resolve(r.RequestURI)
	}
	t.mutex.Unlock()
	var behind net.Conn
	if known && !dropped {
		behind, _ = net.Dial("tcp", target) // Refused is the same as unknown.
	}
	if behind == nil && !dropped {
		http.Error(w, "connection refused", http.StatusBadGateway)
		return
	}
	front, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	t.track(front, port)
	defer t.track(front, "")
	_, _ = io.WriteString(front, "HTTP/1.1 200 OK\r\n\r\n") // A broken connection ends the copies too.
	if dropped {
		_, _ = io.Copy(io.Discard, front)
		_ = front.Close()
		return
	}
	node.Splice(front, behind)
}

func (t *tunnel) track(connection net.Conn, port string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.open[connection] = port
	if port == "" {
		delete(t.open, connection)
	}
}

// drop swallows all traffic to a port from now on, or none if it is empty.
func (t *tunnel) drop(port string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for connection, to := range t.open {
		if to == port || to == t.dropped {
			_ = connection.Close()
		}
	}
	t.dropped = port
}
