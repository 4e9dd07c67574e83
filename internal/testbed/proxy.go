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

// Serve handles each connection to a new loopback address until the test ends, and returns the address.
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

// Proxy stands between lanes-index and a real Postgres without TLS, to count, record, hold up or cut what passes.
type Proxy struct {
	Address     string
	Connections atomic.Int64
	// Logins maps the names with which clients log in to the roles that the server is asked for, as a pooler may.
	Logins map[string]string

	t      testing.TB
	open   atomic.Int64
	mu     sync.Mutex
	trips  int
	sent   []byte
	before func(trip int) (cut bool)
}

// NewProxy forwards to a server until the test ends.
func NewProxy(t testing.TB, server string) *Proxy {
	t.Helper()
	p := &Proxy{t: t}
	p.Address = Serve(t, func(client net.Conn) {
		p.Connections.Add(1)
		p.open.Add(1)
		defer p.open.Add(-1)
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

// relay passes on a client's messages. It tells round trips by those, and not by who spoke last,
// since a server may start to answer a long batch that is still being sent.
func (p *Proxy) relay(server io.Writer, client *bufio.Reader) {
	const (
		awaitAnswer = "\x00pSQc" // startup, password, Sync, Query, CopyDone
		followCopy  = "dc"       // CopyData, CopyDone
	)
	for typeBytes, waited := 0, true; ; typeBytes = 1 { // the startup message has no type
		head, err := client.Peek(typeBytes + 4)
		if err != nil {
			return
		}
		message := make([]byte, typeBytes+int(binary.BigEndian.Uint32(head[typeBytes:])))
		if _, err := io.ReadFull(client, message); err != nil {
			return
		}
		if typeBytes == 0 {
			message = p.asRole(message)
		}
		kind := rune(message[0])
		if !p.note(message, waited && !strings.ContainsRune(followCopy, kind)) {
			return
		}
		if _, err := server.Write(message); err != nil {
			return
		}
		waited = strings.ContainsRune(awaitAnswer, kind)
	}
}

// asRole puts the role of a login into a startup message.
func (p *Proxy) asRole(startup []byte) []byte {
	for login, role := range p.Logins {
		startup = bytes.Replace(startup, []byte("user\x00"+login+"\x00"), []byte("user\x00"+role+"\x00"), 1)
	}
	binary.BigEndian.PutUint32(startup, uint32(len(startup)))
	return startup
}

// note records a message of the client's, and says whether it may pass.
func (p *Proxy) note(data []byte, newTrip bool) (pass bool) {
	p.mu.Lock()
	p.sent = append(p.sent, data...)
	if newTrip {
		p.trips++
	}
	trip, before := p.trips, p.before
	p.mu.Unlock()
	return !newTrip || before == nil || !before(trip)
}

// Reset forgets what has passed. If before is not nil, it runs ahead of each round trip, counted from 1.
func (p *Proxy) Reset(before func(trip int) (cut bool)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.trips, p.sent, p.before = 0, nil, before
}

// Seen returns the round trips, and the bytes sent to the server, since Reset. It waits for the
// clients to hang up, since the goodbye of one that has exited may still be on its way.
func (p *Proxy) Seen() (trips int, sent string) {
	p.t.Helper()
	Eventually(p.t, "the proxy's clients have gone", func() bool { return p.open.Load() == 0 })
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.trips, string(p.sent)
}
