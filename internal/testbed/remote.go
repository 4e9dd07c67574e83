package testbed

import (
	"encoding/json"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// RemoteState is how a Remote treats its clients.
type RemoteState int32

// The states.
const (
	Answering RemoteState = iota
	Vanished
	Hanging
)

// Remote serves an estate's origin over loopback, through git's own HTTP backend.
type Remote struct {
	// URL ends in the name that was asked for.
	URL   string
	state atomic.Int32
}

// Become changes how it treats the requests that come from now on.
func (r *Remote) Become(state RemoteState) { r.state.Store(int32(state)) }

// ServeOrigin takes the repository's name, such as acme/bo-wip.
func (e *Estate) ServeOrigin(name string) *Remote {
	e.t.Helper()
	git, err := exec.LookPath("git")
	Must(e.t, err)
	remote, path := &Remote{}, "/"+name+".git"
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Root: path, Env: []string{"GIT_PROJECT_ROOT=" + e.Origin, "GIT_HTTP_EXPORT_ALL=1"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch RemoteState(remote.state.Load()) {
		case Vanished:
			http.NotFound(w, r)
		case Hanging:
			select {
			case <-r.Context().Done():
			case <-e.t.Context().Done():
			}
		case Answering:
			backend.ServeHTTP(w, r)
		}
	}))
	e.t.Cleanup(server.Close)
	remote.URL = server.URL + path
	return remote
}

// Chat stands in for an incoming webhook of Slack or Mattermost. As those do, it refuses anything but a POST of JSON with a text.
type Chat struct {
	// URL ends in ChatSecret.
	URL string

	guard    sync.Mutex
	answers  []int
	messages []string
	arrivals []time.Time
}

// ChatSecret is the part of a Chat's URL that nothing may print.
const ChatSecret = "T000/B000/XyZ0secret"

// NewChat starts one.
func NewChat(t testing.TB) *Chat {
	chat := &Chat{}
	server := httptest.NewServer(http.HandlerFunc(chat.take))
	t.Cleanup(server.Close)
	chat.URL = server.URL + "/services/" + ChatSecret
	return chat
}

func (c *Chat) take(w http.ResponseWriter, r *http.Request) {
	c.guard.Lock()
	defer c.guard.Unlock()
	c.arrivals = append(c.arrivals, time.Now())
	var message struct{ Text string }
	switch {
	case r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, ChatSecret) || json.NewDecoder(r.Body).Decode(&message) != nil || message.Text == "":
		http.Error(w, "invalid_payload", http.StatusBadRequest)
	case len(c.answers) > 0:
		if c.answers[0] == http.StatusTooManyRequests {
			w.Header().Set("Retry-After", "2")
		}
		http.Error(w, "refused: "+r.URL.Path, c.answers[0])
		c.answers = c.answers[1:]
	default:
		c.messages = append(c.messages, message.Text)
	}
}

// Refuse has it answer its next requests with some statuses. A 429 asks for two seconds.
func (c *Chat) Refuse(statuses ...int) {
	c.guard.Lock()
	defer c.guard.Unlock()
	c.answers = statuses
}

// Messages has those that it took.
func (c *Chat) Messages() []string {
	c.guard.Lock()
	defer c.guard.Unlock()
	return slices.Clone(c.messages)
}

// Arrivals has when each request came, whether or not it was taken.
func (c *Chat) Arrivals() []time.Time {
	c.guard.Lock()
	defer c.guard.Unlock()
	return slices.Clone(c.arrivals)
}
