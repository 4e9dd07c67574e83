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
	// source is the name that it gets if the store has none for it.
	source string
}

// List says which registers to follow.
type List struct {
	URLs []string
	// File has more of them, one a line. It must be there at the start only if it is Required.
	File     string
	Required bool
}

// read returns the registers that can be followed, and what is wrong with each of the others. Of two that have one name,
// it keeps the one that is followed already. It fails if the file cannot be read, unless that may be absent and is.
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

// newRemote takes a URL, and perhaps a name. A path is relative to a folder. The error never has a URL that may hold a secret.
func newRemote(words []string, folder string) (remote, error) {
	url := strings.Trim(words[0], `"'`)
	scheme, rest, hasScheme := strings.Cut(url, "://")
	beforeHost := rest[:strings.LastIndex(rest, "@")+1]
	host, path, isSSH := strings.Cut(url, ":")
	switch {
	case strings.Contains(beforeHost, ":") || strings.Contains(rest, "?") || beforeHost != "" && !strings.Contains(scheme, "ssh") && scheme != "file",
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
	if plain, _ := git.RepositoryName(name); name == "" || strings.Trim(words[0], `"'`) == "" || plain != name || !register.IsText(name) || strings.ContainsAny(name, ":@") {
		return remote{}, errors.New("gives the register no usable name; write a repository's URL, or in the file a name such as acme/bo-wip after it")
	}
	return remote{url, workspace.SourceOf(name)}, nil
}

// isWebhook recognises the incoming webhooks of Slack and Mattermost. Their file lies beside the list of registers, so one
// may be pasted into the list, and its secret would then become a register's name.
func isWebhook(url string) bool {
	return regexp.MustCompile(`^https?://(hooks\.slack(-gov)?\.com/|.*/hooks/[a-z0-9]{26}/?$)`).MatchString(url)
}

// nameIn is the name that it has among a store's sources, which may know it by its URL.
func (r remote) nameIn(stored []string) string {
	for _, name := range []string{r.source, workspace.SourceOf(r.url)} {
		if found := workspace.StoredName(name, stored); slices.Contains(stored, found) {
			return found
		}
	}
	return r.source
}
