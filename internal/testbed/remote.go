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

// A Remote can answer as usual, answer 404 Not Found, or never answer.
const (
	Answering RemoteState = iota
	Vanished
	Hanging
)

// Remote serves an estate's origin over loopback, through git's own HTTP backend.
type Remote struct {
	// URL is the address to clone from. It ends in the name given to ServeOrigin, and then .git.
	URL   string
	state atomic.Int32
}

// Become changes how the remote treats the requests that come from now on.
func (r *Remote) Become(state RemoteState) { r.state.Store(int32(state)) }

// ServeOrigin serves the estate's origin over HTTP until the test ends, under a repository name such as acme/bo-wip.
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

// Chat stands in for an incoming webhook of Slack or Mattermost. Like those services, it accepts only a POST of JSON
// with a text field.
type Chat struct {
	// URL is the webhook's address, which ends in ChatSecret.
	URL string

	mu       sync.Mutex
	refusals []int
	messages []string
	arrivals []time.Time
}

// ChatSecret is the part of a Chat's URL that nothing may print.
const ChatSecret = "T000/B000/XyZ0secret"

// NewChat starts a stand-in webhook that runs until the test ends.
func NewChat(t testing.TB) *Chat {
	chat := &Chat{}
	server := httptest.NewServer(http.HandlerFunc(chat.handlePost))
	t.Cleanup(server.Close)
	chat.URL = server.URL + "/services/" + ChatSecret
	return chat
}

func (c *Chat) handlePost(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.arrivals = append(c.arrivals, time.Now())
	var message struct{ Text string }
	switch {
	case r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, ChatSecret) || json.NewDecoder(r.Body).Decode(&message) != nil || message.Text == "":
		http.Error(w, "invalid_payload", http.StatusBadRequest)
	case len(c.refusals) > 0:
		if c.refusals[0] == http.StatusTooManyRequests {
			w.Header().Set("Retry-After", "2")
		}
		http.Error(w, "refused: "+r.URL.Path, c.refusals[0])
		c.refusals = c.refusals[1:]
	default:
		c.messages = append(c.messages, message.Text)
	}
}

// Refuse makes the webhook answer its next requests with these HTTP statuses, in order. A 429 asks the client to wait
// two seconds.
func (c *Chat) Refuse(statuses ...int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refusals = statuses
}

// Messages returns the text of each message that the webhook accepted.
func (c *Chat) Messages() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.messages)
}

// Arrivals returns the time at which each request came, whether or not it was accepted.
func (c *Chat) Arrivals() []time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.arrivals)
}
