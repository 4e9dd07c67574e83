package chat

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/sethvargo/go-retry"

	"lanes-index/internal/deadline"
)

const (
	// postSpacing is the least time between a webhook's response and the next request to that webhook.
	postSpacing = time.Second
	// postDeadline is how long to wait for a webhook's response.
	postDeadline = 10 * time.Second
	// longestBackoff caps the wait between retries when a webhook sends no Retry-After header. longestRetryAfter caps
	// the wait that such a header can ask for.
	longestBackoff, longestRetryAfter = 30 * time.Second, time.Hour
)

// sender posts messages to one URL, in order, on its own goroutine. Queueing a message never waits for the webhook.
type sender struct {
	Webhook
	log  func(string)
	wake chan struct{}

	mutex   sync.Mutex
	waiting []*message
	// trouble says why the last message was not delivered. It is empty if that message was delivered.
	trouble string
}

// enqueue queues summary as a separate message, unless it is nil. It adds the changes to the last waiting message, or
// to a new message if none is waiting or the last is a summary.
func (s *sender) enqueue(summary *message, changes []wordedChange) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if summary != nil {
		s.waiting = append(s.waiting, summary)
	}
	for _, change := range changes {
		if len(s.waiting) == 0 || s.waiting[len(s.waiting)-1].isSummary {
			s.waiting = append(s.waiting, &message{})
		}
		s.waiting[len(s.waiting)-1].add(change)
	}
	select {
	case s.wake <- struct{}{}:
	default: // A wake-up is already pending.
	}
}

// takeNextMessage removes the oldest message from the queue and returns its text, or "" if the queue is empty.
func (s *sender) takeNextMessage() (text string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.waiting) > 0 {
		text, s.waiting = s.waiting[0].String(), s.waiting[1:]
	}
	return text
}

// run delivers the queued messages until ctx ends, and pauses for postSpacing after each.
func (s *sender) run(ctx context.Context) {
	for ctx.Err() == nil {
		var pauseOver <-chan time.Time
		woken := s.wake
		if text := s.takeNextMessage(); text != "" {
			s.deliver(ctx, text)
			pauseOver, woken = time.After(postSpacing), nil
		}
		select {
		case <-pauseOver:
		case <-woken:
		case <-ctx.Done():
		}
	}
}

// deliver posts one message, and retries until the webhook accepts it or refuses it for good, or until ctx ends.
func (s *sender) deliver(ctx context.Context, text string) {
	var retryAfter time.Duration
	doubling := retry.WithCappedDuration(longestBackoff, retry.NewExponential(postSpacing))
	backoff := retry.BackoffFunc(func() (time.Duration, bool) {
		wait, _ := doubling.Next() // This backoff never asks to stop.
		if retryAfter > 0 {
			wait = min(max(retryAfter, postSpacing), longestRetryAfter)
		}
		return wait, false
	})
	// retry.Do fails only when ctx ends, so its error is ignored.
	_ = retry.Do(ctx, backoff, func(ctx context.Context) (err error) {
		var status int
		status, retryAfter, err = s.post(ctx, text)
		switch {
		case ctx.Err() != nil:
		case err != nil:
			s.setTrouble("cannot be reached (" + describeErrorWithoutURL(err) + "), and is being tried again")
		case status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
			err = errors.New(http.StatusText(status))
			s.setTrouble(fmt.Sprintf("answered %d, and is being tried again", status))
		case status >= http.StatusMultipleChoices:
			s.setTrouble(fmt.Sprintf("refused a message with %d, so that was dropped; check its URL, and restart the host", status))
		default:
			s.setTrouble("")
		}
		return retry.RetryableError(err)
	})
}

// post sends one request to the webhook. retryAfter is the wait that the response's Retry-After header asks for, or
// zero.
func (s *sender) post(ctx context.Context, text string) (status int, retryAfter time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, deadline.Or(postDeadline))
	defer cancel()
	body, _ := json.Marshal(struct { // Marshalling a string cannot fail.
		Text string `json:"text"`
	}{text})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(body))
	if err != nil {
		return 0, 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	// Redirects are not followed. A redirect would turn the POST into a GET, which can succeed without delivering the
	// message.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return 0, 0, err
	}
	defer response.Body.Close()
	// Only the status matters, but draining the body lets the connection be reused.
	_, _ = io.CopyN(io.Discard, response.Body, 4096)
	retryHeader := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(retryHeader, 10, 32); err == nil {
		retryAfter = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(retryHeader); err == nil {
		retryAfter = time.Until(at)
	}
	return response.StatusCode, retryAfter, nil
}

// describeErrorWithoutURL says why a request failed. It never quotes err's own text, which contains the secret URL.
func describeErrorWithoutURL(err error) string {
	if errno, is := errors.AsType[syscall.Errno](err); is {
		return errno.Error()
	}
	_, isDNS := errors.AsType[*net.DNSError](err)
	_, isCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case isDNS:
		return "its host's name was not found"
	case isCertificate:
		return "its certificate is not trusted"
	case errors.Is(err, context.DeadlineExceeded):
		return "it did not answer in time"
	}
	return "the connection failed"
}

// setTrouble records what is wrong with the webhook, or "" for nothing. It logs the trouble only when that has changed.
func (s *sender) setTrouble(trouble string) {
	if trouble != "" {
		trouble = "The webhook on " + s.location + " " + trouble
	}
	s.mutex.Lock()
	before := s.trouble
	s.trouble = trouble
	s.mutex.Unlock()
	switch trouble {
	case before:
	case "":
		s.log("The webhook on " + s.location + " takes messages again")
	default:
		s.log(trouble)
	}
}

func (s *sender) lastTrouble() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.trouble
}
