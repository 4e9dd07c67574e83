package host

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"lanes-index/internal/lists"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// namesAndComplaints reads text as a list of registers. It returns their names, and then the error of each skipped
// line.
func namesAndComplaints(t *testing.T, text string, following ...remote) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "list")
	testbed.WriteFile(t, path, text)
	remotes, skipped, err := List{File: path}.read(following, false)
	testbed.Must(t, err)
	return append(lists.Map(remotes, func(r remote) string { return r.source }),
		lists.Map(skipped, func(err error) string { return strings.ReplaceAll(err.Error(), path, "FILE") })...)
}

func TestARegisterIsNamedAfterTheEndOfItsURL(t *testing.T) {
	const text = "# the team\r\n\r\ngit@github.com:acme/ana-wip.git\r\nhttps://github.com/acme/ana-wip\r\n" +
		"ssh://git@git.example.com:2222/group/acme/bo-wip.git/ # his\r\n/srv/git/acme/cy-wip/.git\r\n'work:di.git'\tacme/di-wip\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	testbed.Must(t, err)
	for _, saved := range []string{text, "\ufeff" + text, utf16} {
		story.Expect(t, "register:acme/ana-wip\nregister:acme/bo-wip\nregister:acme/cy-wip\nregister:acme/di-wip", namesAndComplaints(t, saved))
	}
}

func TestAURLWithASecretIsRefusedAndNotRepeated(t *testing.T) {
	for _, url := range []string{
		"https://bo:s3cret@git.example.com/acme/wip", "https://s3cret@git.example.com/acme/wip", "https://git.example.com/acme/wip?token=s3cret",
		"ssh://bo:s3cret@git.example.com/acme/wip", "bo:s3cret@git.example.com:acme/wip", "https://bo:s3/cret@git.example.com/acme/wip",
	} {
		if said := namesAndComplaints(t, url); len(said) != 1 || !strings.HasPrefix(said[0], "line 1 of FILE carries") || strings.Contains(said[0], "cret") {
			t.Errorf("%s gave %q", url, said)
		}
	}
}

func TestANameClashKeepsTheRepositoryAlreadyFollowed(t *testing.T) {
	story.Expect(t, `
		register:acme/wip
		two:acme/wip and one:acme/wip would both be register:acme/wip; in FILE, write another name after one of them`,
		namesAndComplaints(t, "one:acme/wip\ntwo:acme/wip", remote{"two:acme/wip", "register:acme/wip"}))
}

func TestARegisterKeepsTheNameThatTheStoreHas(t *testing.T) {
	stored := []string{"register:/srv/git/acme/ana-wip", "register:ssh://git.example.com/acme/bo-wip"}
	story.Expect(t, strings.Join(stored, "\n")+"\nregister:acme/cy-wip", lists.Map([]remote{
		{"/srv/git/acme/ana-wip.git", "register:acme/ana-wip"}, {"https://git.example.com/acme/bo-wip", "register:acme/bo-wip"}, {"x:acme/cy-wip", "register:acme/cy-wip"},
	}, func(r remote) string { return r.nameInStore(stored) }))
}

func TestAWebhookOnTheListIsRefusedAndNotRepeated(t *testing.T) {
	const refusal = " of FILE is a chat's webhook, which is a secret; move it to lanes-index.webhook"
	story.Expect(t, "register:hooks/wip\nline 1"+refusal+"\nline 2"+refusal, namesAndComplaints(t,
		"https://hooks.slack.com/services/T0/B0/s3cret\nhttps://chat.example.com/hooks/s3crets3crets3crets3cret00 bo-wip\nhttps://git.example.com/hooks/wip"))
}
