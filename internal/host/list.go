package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/workspace"
)

// remote is a register on the host's list.
type remote struct {
	url string
	// source is the register's name in the store, unless the store already knows the register by another name.
	source string
}

// List says which registers to follow.
type List struct {
	URLs []string
	// File is the path of a file with more URLs, one on each line. The file may be missing at the start, unless
	// Required is set.
	File     string
	Required bool
}

// read returns the registers that can be followed, and an error for each entry that it skips. If two repositories would
// get the same name, it prefers one that is in following, the registers that the host already follows. It fails if the
// file cannot be read, but accepts a missing file if mayBeAbsent is set.
func (l List) read(following []remote, mayBeAbsent bool) (remotes []remote, skipped []error, _ error) {
	saved, err := os.ReadFile(l.File)
	if err != nil && (!mayBeAbsent || !errors.Is(err, fs.ErrNotExist)) {
		return nil, nil, fault.Refused.Errorf("the list of registers cannot be read: %w", err)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), saved)
	if err != nil {
		return nil, nil, fault.Refused.Errorf("%s cannot be read: %w; save it as UTF-8", l.File, err)
	}
	var listed []remote
	add := func(where string, words []string, folder string) {
		if r, err := newRemote(words, folder); err != nil {
			skipped = append(skipped, fault.Refused.Errorf("%s %w", where, err))
		} else {
			listed = append(listed, r)
		}
	}
	for n, url := range l.URLs {
		add(fmt.Sprintf("URL %d", n+1), []string{strings.TrimSpace(url)}, ".")
	}
	for n, line := range strings.Split(string(text), "\n") {
		if words := config.WordsOfListLine(line); len(words) > 0 {
			add(fmt.Sprintf("line %d of %s", n+1, l.File), words, filepath.Dir(l.File))
		}
	}
	slices.SortStableFunc(listed, func(a, b remote) int {
		return int(record.Flag(slices.Contains(following, b)) - record.Flag(slices.Contains(following, a)))
	})
	for _, r := range listed {
		at := slices.IndexFunc(remotes, func(other remote) bool { return strings.EqualFold(other.source, r.source) || other.isSameRepository(r) })
		switch {
		case at < 0:
			remotes = append(remotes, r)
		case !remotes[at].isSameRepository(r):
			skipped = append(skipped, fault.Refused.Errorf("%s and %s would both be %s; in %s, write another name after one of them", remotes[at].url, r.url, r.source, l.File))
		}
	}
	return remotes, skipped, nil
}

func (r remote) isSameRepository(other remote) bool { return workspace.SameURL(r.url, other.url) }

// newRemote parses the words of one list entry: a URL and an optional name. The name defaults to the URL's last two
// parts, so git@github.com:acme/bo-wip.git is named acme/bo-wip. A relative path is resolved against folder. The error
// never repeats the URL, which may hold a secret.
func newRemote(words []string, folder string) (remote, error) {
	url := strings.Trim(words[0], `"'`)
	scheme, rest, hasScheme := strings.Cut(url, "://")
	userInfo := rest[:strings.LastIndex(rest, "@")+1]
	host, path, isSSH := strings.Cut(url, ":")
	switch {
	case strings.Contains(userInfo, ":") || strings.Contains(rest, "?") || userInfo != "" && !strings.Contains(scheme, "ssh") && scheme != "file",
		!hasScheme && isSSH && !strings.Contains(host, "/") && strings.Contains(path, "@"):
		return remote{}, errors.New("carries a user's password or token, which others could see; take it out, and give it to a git credential helper or use ssh")
	case isWebhook(url):
		return remote{}, errors.New("is a chat's webhook, which is a secret; move it to lanes-index.webhook")
	case len(words) > 2:
		return remote{}, errors.New("has more than a URL and a name; start a comment with #")
	case hasScheme:
		_, path, _ = strings.Cut(rest, "/")
	case !isSSH || strings.Contains(host, "/"):
		if url = config.ExpandHome(url); !filepath.IsAbs(url) {
			url, _ = filepath.Abs(filepath.Join(folder, url))
		}
		path = url
	}
	parts := strings.FieldsFunc(strings.TrimSuffix(strings.TrimRight(path, "/"), ".git"), func(r rune) bool { return r == '/' })
	name := strings.Join(parts[max(len(parts)-2, 0):], "/")
	if len(words) > 1 {
		name = strings.TrimPrefix(words[1], record.RegisterSource)
	}
	if plainName, _ := git.RepositoryName(name); name == "" || strings.Trim(words[0], `"'`) == "" || plainName != name || !register.IsText(name) || strings.ContainsAny(name, ":@") {
		return remote{}, errors.New("gives the register no usable name; write a repository's URL, or in the file a name such as acme/bo-wip after it")
	}
	return remote{url, workspace.SourceOf(name)}, nil
}

// isWebhook reports whether url is an incoming webhook of Slack or Mattermost. The webhooks' file lies beside the list
// of registers, so a webhook may be pasted into the wrong file, where its secret would become a register's name.
func isWebhook(url string) bool {
	return regexp.MustCompile(`^https?://(hooks\.slack(-gov)?\.com/|.*/hooks/[a-z0-9]{26}/?$)`).MatchString(url)
}

// nameInStore returns the name in stored that refers to this register. Whoever indexed the register first may have
// named it after its whole URL or path, as in register:/srv/git/acme/ana-wip. If no stored name fits, nameInStore
// returns r.source.
func (r remote) nameInStore(stored []string) string {
	for _, name := range []string{r.source, workspace.SourceOf(r.url)} {
		if found := workspace.StoredName(name, stored); slices.Contains(stored, found) {
			return found
		}
	}
	return r.source
}
