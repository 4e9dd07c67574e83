package rules

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Object is an issue, a pull request or a change, however it was spelled.
type Object struct {
	// Written is the text that was read, or what a URL stands for.
	Written string
	// Name is its usual spelling: through the repository aliases, with no leading zeros.
	Name string
	// Key is equal for every spelling of one object.
	Key string
	// Repo is in lower case. It is empty for text that has the shape of no object.
	Repo string
	// Number is that of an issue or a pull request.
	Number string
}

// WellFormed reports whether the text named something that could be held.
func (o Object) WellFormed() bool {
	return register.IsRepo(o.Repo)
}

// CanBeHeld is stricter: the toolkit would take it. A file and a line, such as src/app.go:12, is well formed too.
func (o Object) CanBeHeld() bool { return register.IsObject(o.Name) }

var gitHubURL = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:https?://)?(?:www\.)?github\.com/([^/]+/[^/]+)/(?:issues|pulls?)/(\d+)(?:[/?#].*)?$`)
})

// ParseObject reads an object as a line or a person spells it.
func ParseObject(text string, repos Aliases) Object {
	if strings.Count(text, "/") >= 4 {
		text = gitHubURL().ReplaceAllString(text, "$1#$2")
	}
	asWritten := Object{Written: text, Name: text, Key: record.Key(text)}
	at := strings.IndexAny(text, "#:")
	if at <= 0 || strings.HasPrefix(text, register.LanePrefix) || strings.HasPrefix(text[at:], "://") {
		return asWritten
	}
	repo, rest := text[:at], text[at:]
	var number string
	switch {
	case rest[0] == ':' && len(rest) > 1:
	case register.IsDigits(rest[1:]):
		number = trimZeros(rest[1:])
		rest = join(rest, "#", number)
	default:
		return asWritten
	}
	return Object{
		Name: join(text, repos.Resolve(repo), rest), Key: record.Key(join(text, repos.Root(repo), rest)),
		Written: text, Repo: repos.Key(repo), Number: number,
	}
}

// join is head+tail, without allocating in the usual case that this is what was written.
func join(written, head, tail string) string {
	if len(written) == len(head)+len(tail) && strings.HasPrefix(written, head) && strings.HasSuffix(written, tail) {
		return written
	}
	return head + tail
}

// CanonicalNumber is a pull request's digits as they compare, and as loaders take them.
func CanonicalNumber(digits string) string { return strings.TrimLeft(digits, "0") }

func trimZeros(digits string) string { return cmp.Or(strings.TrimLeft(digits, "0"), "0") }
