package testbed

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Serve listens on a new loopback address until the test ends, and returns the address. It calls handle for each
// connection.
func Serve(t testing.TB, handle func(net.Conn)) string {
	t.Helper()
	listener, err := listenOnLoopback()
	Must(t, err)
	var handlers sync.WaitGroup
	t.Cleanup(func() {
		_ = listener.Close()
		handlers.Wait()
	})
	handlers.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			context.AfterFunc(t.Context(), func() { _ = conn.Close() })
			handlers.Go(func() {
				defer conn.Close()
				handle(conn)
			})
		}
	})
	return listener.Addr().String()
}

// Proxy stands between lanes-index and a real Postgres without TLS. It can count, record, delay or cut the traffic.
type Proxy struct {
	Address     string
	Connections atomic.Int64
	// Logins maps the name with which a client logs in to the role that the server is asked for, as a pooler may do.
	Logins map[string]string

	t               testing.TB
	openConnections atomic.Int64
	mu              sync.Mutex
	trips           int
	sent            []byte
	beforeTrip      func(trip int) (cut bool)
}

// NewProxy returns a proxy that forwards connections to the address server until the test ends.
func NewProxy(t testing.TB, server string) *Proxy {
	t.Helper()
	p := &Proxy{t: t}
	p.Address = Serve(t, func(client net.Conn) {
		p.Connections.Add(1)
		p.openConnections.Add(1)
		defer p.openConnections.Add(-1)
		upstream, err := new(net.Dialer).DialContext(t.Context(), "tcp", server)
		if err != nil {
			return
		}
		defer upstream.Close()
		go func() {
			defer client.Close()
			_, _ = io.Copy(client, upstream)
		}()
		p.relay(upstream, bufio.NewReader(client))
	})
	return p
}

// relay passes a client's messages on to the server. A new round trip starts after each type of message at which a
// client waits for an answer. Counting the server's replies would be wrong, since it may start to answer a long batch
// that is still being sent.
func (p *Proxy) relay(server io.Writer, client *bufio.Reader) {
	const (
		awaitAnswer = "\x00pSQc" // The client waits after a startup, password, Sync, Query or CopyDone message.
		followCopy  = "dc"       // CopyData and CopyDone continue a round trip.
	)
	for typeBytes, waited := 0, true; ; typeBytes = 1 { // The first message, the startup message, has no type byte.
		head, err := client.Peek(typeBytes + 4)
		if err != nil {
			return
		}
		message := make([]byte, typeBytes+int(binary.BigEndian.Uint32(head[typeBytes:])))
		if _, err := io.ReadFull(client, message); err != nil {
			return
		}
		if typeBytes == 0 {
			message = p.replaceLogin(message)
		}
		kind := rune(message[0])
		if !p.recordMessage(message, waited && !strings.ContainsRune(followCopy, kind)) {
			return
		}
		if _, err := server.Write(message); err != nil {
			return
		}
		waited = strings.ContainsRune(awaitAnswer, kind)
	}
}

// replaceLogin returns a startup message in which the user's name is replaced by its role from Logins.
func (p *Proxy) replaceLogin(startup []byte) []byte {
	for login, role := range p.Logins {
		startup = bytes.Replace(startup, []byte("user\x00"+login+"\x00"), []byte("user\x00"+role+"\x00"), 1)
	}
	binary.BigEndian.PutUint32(startup, uint32(len(startup)))
	return startup
}

// recordMessage records a message from the client, and reports whether it may pass on to the server.
func (p *Proxy) recordMessage(data []byte, newTrip bool) (pass bool) {
	p.mu.Lock()
	p.sent = append(p.sent, data...)
	if newTrip {
		p.trips++
	}
	trip, before := p.trips, p.beforeTrip
	p.mu.Unlock()
	return !newTrip || before == nil || !before(trip)
}

// Reset forgets the traffic so far. If before is not nil, it is called ahead of each round trip, counted from 1, and
// can cut the connection by returning true.
func (p *Proxy) Reset(before func(trip int) (cut bool)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.trips, p.sent, p.beforeTrip = 0, nil, before
}

// Seen returns the number of round trips, and the bytes sent to the server, since Reset. It waits for the clients to
// hang up, since the last message of a client that has exited may still be on its way.
func (p *Proxy) Seen() (trips int, sent string) {
	p.t.Helper()
	Eventually(p.t, "the proxy's clients have gone", func() bool { return p.openConnections.Load() == 0 })
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.trips, string(p.sent)
}
