package chat

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/follow"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// startSender runs a sender for url until the test ends. The test fails if the sender logs the URL's secret.
func startSender(t *testing.T, url string) *sender {
	s := New([]Webhook{{url: url, location: "line 1"}}, Options{Log: func(line string) {
		if strings.Contains(line, testbed.ChatSecret) {
			t.Errorf("the log has the URL: %s", line)
		}
	}}).senders[0]
	go s.run(t.Context())
	return s
}

func incidentOpenedChanges(names ...string) []wordedChange {
	return lists.Map(names, func(name string) wordedChange { return wordedChange{text: name, opened: 1} })
}

func TestWaitingChangesAreSentTogetherAndInOrder(t *testing.T) {
	t.Parallel()
	mock := testbed.NewChat(t)
	mock.Refuse(http.StatusTooManyRequests, http.StatusBadGateway)
	s := startSender(t, mock.URL)
	s.enqueue(&message{lines: []string{"summary"}, isSummary: true}, nil)
	var names []string
	for n := range 23 {
		names = append(names, fmt.Sprint("change ", n))
	}
	s.enqueue(nil, incidentOpenedChanges(names...))
	s.enqueue(nil, []wordedChange{{text: "late", ended: 1}})
	testbed.Eventually(t, "both are taken", func() bool { return len(mock.Messages()) == 2 })
	want := "summary\n" + strings.Join(names[:20], "\n") + "\nAnd 4 more change(s): 3 opened, and 1 ended."
	story.Expect(t, want, strings.Split(strings.Join(mock.Messages(), "\n"), "\n"))
	arrivals := mock.Arrivals()
	for n, least := range []time.Duration{2 * time.Second, time.Second, time.Second} {
		if gap := arrivals[n+1].Sub(arrivals[n]); gap < least {
			t.Errorf("request %d came after %v, want at least %v", n+2, gap, least)
		}
	}
}

func TestARefusedMessageIsDroppedAndReportedUntilAnotherIsDelivered(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusNotFound, http.StatusFound} {
		mock := testbed.NewChat(t)
		mock.Refuse(status)
		s := startSender(t, mock.URL)
		s.enqueue(nil, incidentOpenedChanges("first"))
		testbed.Eventually(t, "it says so", func() bool { return strings.Contains(s.lastTrouble(), fmt.Sprint("refused a message with ", status)) })
		s.enqueue(nil, incidentOpenedChanges("second"))
		testbed.Eventually(t, "that has passed", func() bool { return s.lastTrouble() == "" })
		story.Expect(t, "second", mock.Messages())
	}
}

func TestRegisterTextMentionsNobody(t *testing.T) {
	t.Parallel()
	stale := &incident.Incident{ID: "stale-landing-1", Level: incident.Act, Summary: "a` <!channel> @all & [x](y)\nnext"}
	worse := &incident.Incident{Level: incident.Act, Summary: "in a freeze"}
	format := formatter{"https://lanes.example.invalid/", "all"}
	const escaped = "`a' &lt;!channel&gt; @\u200ball &amp; [x](y)\\nnext`"
	story.Expect(t, "Opened: ACT "+escaped+" https://lanes.example.invalid/incidents/stale-landing-1?source=all\nReplaced: "+escaped+" has become ACT `in a freeze`", []string{
		format.describeChange(follow.Change{Change: follow.Opened, Incident: stale}).text, format.describeChange(follow.Change{Change: follow.Resolved, Incident: stale, Successor: worse}).text,
	})
}

func TestTheWebhooksFile(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "lanes-index.webhook")
	if webhooks, err := ReadWebhooks(path); webhooks != nil || err != nil {
		t.Errorf("with no file: %v", err)
	}
	const url = "https://chat.example.invalid/hooks/secret"
	testbed.WriteFile(t, path, "\ufeff# the team\r\n"+url+"\r\n\r\n\""+url+"2\"  bo-wip # hers\r\n")
	webhooks, err := ReadWebhooks(path)
	testbed.Must(t, err)
	story.Expect(t, url+" all\n"+url+"2 bo-wip", lists.Map(webhooks, func(hook Webhook) string { return hook.url + " " + hook.view }))
	expectRefusal := func(want string) {
		t.Helper()
		if _, err := ReadWebhooks(path); fault.KindOf(err) != fault.Refused || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("want a refusal with %q and no URL, got %v", want, err)
		}
	}
	for _, line := range []string{"chat.example.invalid/secret", url + " " + url, "bo-wip " + url} {
		testbed.WriteFile(t, path, "\n"+line)
		expectRefusal("line 2 of")
	}
	testbed.Must(t, os.Chmod(path, 0o640))
	expectRefusal("chmod 600")
}

func TestARegisterWhoseFirstRoundFailsIsPostedWithThatFailure(t *testing.T) {
	isUntried := true
	c, heldBack := New(nil, Options{IsUntried: func(string) bool { return isUntried }}), map[string]follow.Change{}
	first := open.WatchUpdate{Changes: []follow.Change{{Change: follow.Unknown, Source: "register:o/a", Cause: "it has not been fetched yet"}}}
	story.Expect(t, "", story.Table(c.changesToPost(first, heldBack), "Cause"))
	isUntried = false
	second := open.WatchUpdate{Origin: open.Origin{LeftOut: []reads.LeftOut{{Source: "register:o/a", Cause: "its remote refused"}}}}
	story.Expect(t, "its remote refused", story.Table(c.changesToPost(second, heldBack), "Cause"))
}
