package register

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The kinds of register line. The first four are the ones that schema 1 and the export know.
const (
	Landing          = "LANDING"
	Landed           = "LANDED"
	Hold             = "HOLD"
	HoldReleased     = "HOLD RELEASED"
	HoldRefresh      = "HOLD (refresh)"
	HoldRunID        = "HOLD (run id)"
	HoldWithdrawn    = "HOLD WITHDRAWN"
	HoldExpired      = "HOLD EXPIRED"
	QueuedHold       = "QUEUED-HOLD"
	LandingWithdrawn = "LANDING WITHDRAWN"
	LandingExpired   = "LANDING EXPIRED"
)

var kinds = [...]string{
	Landing, Landed, Hold, HoldReleased, HoldRefresh, HoldRunID,
	HoldWithdrawn, HoldExpired, QueuedHold, LandingWithdrawn, LandingExpired,
}

// Entry is a register line. Most are typed by hand, so each field is the first
// match anywhere in the line, or empty.
type Entry struct {
	Kind, Lane, PR, Repo, UTC, Session, Tip string
}

// ParseEntry reports whether text is a register line, and finds its fields.
// The scanners are written out because regexp took most of a first sync's parsing;
// the tests hold them to the equivalent expressions.
func ParseEntry(text string) (Entry, bool) {
	kind := entryKind(text)
	if kind == "" {
		return Entry{}, false
	}
	entry := Entry{
		Kind:    kind,
		Lane:    MentionedLane(text),
		PR:      firstAfter(text, digits, "PR #", "#"),
		Repo:    firstAfter(text, repoBeforeMain, "into "),
		UTC:     firstStamp(text),
		Session: firstAfter(text, sessionBeforeAt, "session "),
		Tip:     firstAfter(text, commitWord, "→ ", " main "),
	}
	if entry.Repo == "" {
		entry.Repo = ownerAndRepoBeforeMain(text)
	}
	return entry, true
}

// MentionedLane returns the name after the first "lane " in a line of LANES.md.
func MentionedLane(text string) string {
	return firstAfter(text, func(rest string) string { return span(rest, isNameByte) }, "lane ")
}

func entryKind(text string) string {
	for _, kind := range kinds {
		rest, ok := strings.CutPrefix(text, kind)
		gap := span(rest, isBlank)
		if !ok || gap == "" {
			continue
		}
		for _, mark := range [...]string{"—", "-"} {
			if after, ok := strings.CutPrefix(rest[len(gap):], mark); ok && after != "" && isBlank(after[0]) {
				return kind
			}
		}
	}
	return ""
}

// firstAfter returns the first value that take finds after a marker, trying the markers in turn.
func firstAfter(text string, take func(rest string) string, markers ...string) string {
	for _, marker := range markers {
		for rest := text; ; {
			at := strings.Index(rest, marker)
			if at < 0 {
				break
			}
			if value := take(rest[at+len(marker):]); value != "" {
				return value
			}
			rest = rest[at+1:]
		}
	}
	return ""
}

func digits(text string) string { return span(text, isDigit) }

func repoBeforeMain(text string) string {
	repo := span(text, func(c byte) bool { return isNameByte(c) || c == '/' })
	if !strings.HasPrefix(text[len(repo):], " main") {
		return ""
	}
	return repo
}

func sessionBeforeAt(text string) string {
	if end := strings.IndexAny(text, ", @"); end >= 0 && text[end] == '@' {
		return text[:end]
	}
	return ""
}

func commitWord(text string) string {
	hex := span(text, isLowerHex)
	if len(hex) < 7 || len(hex) > 40 || continuesWord(text[len(hex):]) {
		return ""
	}
	return hex
}

func continuesWord(rest string) bool {
	r, _ := utf8.DecodeRuneInString(rest)
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

func ownerAndRepoBeforeMain(text string) string {
	nameStart := func(end int) int {
		for end > 0 && isNameByte(text[end-1]) {
			end--
		}
		return end
	}
	for from := 0; ; {
		at := strings.Index(text[from:], " main")
		if at < 0 {
			return ""
		}
		end := from + at
		from = end + len(" main")
		slash := nameStart(end) - 1
		if slash < 0 || slash == end-1 || text[slash] != '/' || continuesWord(text[from:]) {
			continue
		}
		if start := nameStart(slash); start < slash {
			return text[start:end]
		}
	}
}

func firstStamp(text string) string {
	for i := range len(text) {
		if isDigit(text[i]) {
			if stamp := leadingStamp(text[i:]); stamp != "" {
				return stamp
			}
		}
	}
	return ""
}
