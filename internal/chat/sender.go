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
	// spacing is the least time from one answer of a webhook to the next request.
	spacing = time.Second
	// postDeadline is how long a webhook may be silent.
	postDeadline = 10 * time.Second
	// longestBackoff is for a webhook that does not say when to try again, and longestRetryAfter bounds what it may ask for.
	longestBackoff, longestRetryAfter = 30 * time.Second, time.Hour
)

// sender posts to one URL, in order, on a goroutine of its own. Whoever has changes for it never waits.
type sender struct {
	Webhook
	log  func(string)
	wake chan struct{}

	guard   sync.Mutex
	waiting []*batch
	// trouble is why the last message did not get through, or is empty if it did.
	trouble string
}

// queue adds a summary, or else some changes to the message that is waiting.
func (s *sender) queue(summary *batch, items []item) {
	s.guard.Lock()
	defer s.guard.Unlock()
	if summary != nil {
		s.waiting = append(s.waiting, summary)
	}
	for _, i := range items {
		if len(s.waiting) == 0 || s.waiting[len(s.waiting)-1].isSummary {
			s.waiting = append(s.waiting, &batch{})
		}
		s.waiting[len(s.waiting)-1].add(i)
	}
	select {
	case s.wake <- struct{}{}:
	default: // It has been woken already.
	}
}

// next is empty if nothing waits.
func (s *sender) next() (text string) {
	s.guard.Lock()
	defer s.guard.Unlock()
	if len(s.waiting) > 0 {
		text, s.waiting = s.waiting[0].String(), s.waiting[1:]
	}
	return text
}

func (s *sender) run(ctx context.Context) {
	for ctx.Err() == nil {
		var rested <-chan time.Time
		woken := s.wake
		if text := s.next(); text != "" {
			s.deliver(ctx, text)
			rested, woken = time.After(spacing), nil
		}
		select {
		case <-rested:
		case <-woken:
		case <-ctx.Done():
		}
	}
}

// deliver returns once the webhook has taken a message, or has refused it for good.
func (s *sender) deliver(ctx context.Context, text string) {
	var asked time.Duration
	doubling := retry.WithCappedDuration(longestBackoff, retry.NewExponential(spacing))
	backoff := retry.BackoffFunc(func() (time.Duration, bool) {
		wait, _ := doubling.Next() // It never stops.
		if asked > 0 {
			wait = min(max(asked, spacing), longestRetryAfter)
		}
		return wait, false
	})
	_ = retry.Do(ctx, backoff, func(ctx context.Context) (err error) { // It fails only when ctx ends.
		var status int
		status, asked, err = s.post(ctx, text)
		switch {
		case ctx.Err() != nil:
		case err != nil:
			s.report("cannot be reached (" + causeOf(err) + "), and is being tried again")
		case status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
			err = errors.New(http.StatusText(status))
			s.report(fmt.Sprintf("answered %d, and is being tried again", status))
		case status >= http.StatusMultipleChoices:
			s.report(fmt.Sprintf("refused a message with %d, so that was dropped; check its URL, and restart the host", status))
		default:
			s.report("")
		}
		return retry.RetryableError(err)
	})
}

func (s *sender) post(ctx context.Context, text string) (status int, retryAfter time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, deadline.Or(postDeadline))
	defer cancel()
	body, _ := json.Marshal(struct { // A string always has a JSON form.
		Text string `json:"text"`
	}{text})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(body))
	if err != nil {
		return 0, 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	// A redirect would turn the POST into a GET, whose success says nothing of the message.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return 0, 0, err
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 4096) // Only the status counts, and this lets the connection be used again.
	asked := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(asked, 10, 32); err == nil {
		retryAfter = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(asked); err == nil {
		retryAfter = time.Until(at)
	}
	return response.StatusCode, retryAfter, nil
}

// causeOf uses none of an error's own words, which have the URL.
func causeOf(err error) string {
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

// report logs each change of how the webhook answers.
func (s *sender) report(trouble string) {
	if trouble != "" {
		trouble = "The webhook on " + s.name + " " + trouble
	}
	s.guard.Lock()
	before := s.trouble
	s.trouble = trouble
	s.guard.Unlock()
	switch trouble {
	case before:
	case "":
		s.log("The webhook on " + s.name + " takes messages again")
	default:
		s.log(trouble)
	}
}

func (s *sender) lastTrouble() string {
	s.guard.Lock()
	defer s.guard.Unlock()
	return s.trouble
}
