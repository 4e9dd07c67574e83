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
	// Written is the text that was parsed or, for a GitHub URL, the owner/repo#number that it stands for.
	Written string
	// Name is the object's usual spelling, with its repository alias resolved and no leading zeros in its number.
	Name string
	// Key is the same for every spelling of one object, so objects are compared by it.
	Key string
	// Repo is the object's repository, in lower case. It is empty if the text does not have the shape of an object.
	Repo string
	// Number is the number of an issue or a pull request, without leading zeros. It is empty for any other object.
	Number string
}

// WellFormed reports whether the text had the shape of an object, with a repository of the form owner/repo.
func (o Object) WellFormed() bool {
	return register.IsRepo(o.Repo)
}

// CanBeHeld reports whether the toolkit would accept the object. It is stricter than WellFormed, which also accepts a
// file and a line number such as src/app.go:12.
func (o Object) CanBeHeld() bool { return register.IsObject(o.Name) }

var gitHubURL = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:https?://)?(?:www\.)?github\.com/([^/]+/[^/]+)/(?:issues|pulls?)/(\d+)(?:[/?#].*)?$`)
})

// ParseObject parses an object as a line or a person spells it, which may be a GitHub URL. For text that is not an
// object, it sets only Written, Name and Key.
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
		rest = concatReusing(rest, "#", number)
	default:
		return asWritten
	}
	return Object{
		Name: concatReusing(text, repos.Resolve(repo), rest), Key: record.Key(concatReusing(text, repos.AliasChainEnd(repo), rest)),
		Written: text, Repo: repos.Key(repo), Number: number,
	}
}

// concatReusing returns head+tail. In the usual case that this equals written, it returns written and allocates
// nothing.
func concatReusing(written, head, tail string) string {
	if len(written) == len(head)+len(tail) && strings.HasPrefix(written, head) && strings.HasSuffix(written, tail) {
		return written
	}
	return head + tail
}

// CanonicalNumber returns a pull request's number without leading zeros. Numbers are compared, and passed to a loader,
// in this form. A number that is all zeros becomes the empty string.
func CanonicalNumber(digits string) string { return strings.TrimLeft(digits, "0") }

// trimZeros removes a number's leading zeros. Unlike CanonicalNumber, it returns "0" if no digit is left.
func trimZeros(digits string) string { return cmp.Or(strings.TrimLeft(digits, "0"), "0") }
