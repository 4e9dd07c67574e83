package register

import (
	"cmp"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// These are the kinds of landing and freeze line in LANES.md. Version 1 of the store's schema and the export command
// know only the first four.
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

// Kinds lists every kind of landing and freeze line.
var Kinds = []string{
	Landing, Landed, Hold, HoldReleased, HoldRefresh, HoldRunID,
	HoldWithdrawn, HoldExpired, QueuedHold, LandingWithdrawn, LandingExpired,
}

// EndsFreeze reports whether a line of this kind ends the freeze of the lane that wrote it.
func EndsFreeze(kind string) bool {
	return kind == HoldReleased || kind == HoldWithdrawn || kind == HoldExpired
}

// IsAboutLanding reports whether a line of this kind is about a landing. Every other kind is about a freeze.
func IsAboutLanding(kind string) bool { return strings.HasPrefix(kind, Landing) || kind == Landed }

// Entry holds the fields of a landing or freeze line in LANES.md. People type most of these lines, so each field is the
// first match anywhere in the line, or is empty if nothing matches.
type Entry struct {
	Kind, Lane, PR, Repo, UTC, Session, Tip string
}

// ParseEntry returns the fields of a landing or freeze line, and reports whether text is such a line. It uses plain
// scanning functions because regexp took most of a first sync's parsing time. The tests check those functions against
// the equivalent regular expressions.
func ParseEntry(text string) (Entry, bool) {
	kind := entryKind(text)
	if kind == "" {
		return Entry{}, false
	}
	return EntryOfKind(kind, text), true
}

// EntryOfKind returns the fields that it finds in text, with the given kind. It does not check how the line starts.
func EntryOfKind(kind, text string) Entry {
	entry := Entry{
		Kind: kind,
		Lane: MentionedLane(text),
		PR:   firstValueAfter(text, LeadingDigits, "PR #", "#"),
		Repo: IntoRepo(text),
		UTC:  firstStamp(text),
		Tip:  firstValueAfter(text, leadingCommitID, "→ ", " main "),
	}
	// Most lines have no session, and looking for "@" rules that out far faster than looking for the word "session".
	if strings.Contains(text, "@") {
		entry.Session = firstValueAfter(text, sessionBeforeAt, "session ")
	}
	if entry.Repo == "" {
		entry.Repo = ownerAndRepoBeforeMain(text)
	}
	return entry
}

// IntoRepo returns the X of the first "into X main" in text, or the empty string.
func IntoRepo(text string) string { return firstValueAfter(text, repoBeforeMain, "into ") }

// ToolkitCounts returns the number after "PR #", and reports whether the toolkit would count this LANDING or LANDED
// line. The toolkit is stricter than ParseEntry.
func ToolkitCounts(text string, entry Entry) (pr string, counts bool) {
	pr = firstValueAfter(text, LeadingDigits, "PR #")
	rest, ok := strings.CutPrefix(text, entry.Kind)
	return pr, ok && strings.HasPrefix(rest, spacedDash) && entry.Lane != "" && pr != ""
}

// LaneSpokenFor returns the X of the first "for lane X" in text, or the empty string.
func LaneSpokenFor(text string) string { return firstValueAfter(text, leadingName, "for lane ") }

// WordsBeforeMain yields each name or path in text that stands directly before the whole word "main".
func WordsBeforeMain(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			before, after, found := strings.Cut(text, " main")
			if !found {
				return
			}
			start := len(before)
			for start > 0 && (isNameByte(before[start-1]) || before[start-1] == '/') {
				start--
			}
			if !continuesWord(after) && !yield(before[start:]) {
				return
			}
			text = after
		}
	}
}

// TextAfterStamp returns what the entry's line says after its stamp or, if the line has no stamp, after its kind.
func (e Entry) TextAfterStamp(text string) string {
	_, rest, _ := strings.Cut(text, cmp.Or(e.UTC, e.Kind))
	return trimBlanks(strings.TrimLeft(rest, " \t,:—-"))
}

// Reason returns the free text at the end of a landing or freeze line, which follows the pull request, the word "main"
// and any commit id. For a line that ends in "PR #7 into acme/kiln main — hotfix", that is "hotfix".
func (e Entry) Reason(text string) string {
	const punctuation = " \t,:;.—-"
	rest := e.TextAfterStamp(text)
	if _, after, found := strings.Cut(rest, " main"); found && !continuesWord(after) {
		rest = after
	} else if _, after, found := strings.Cut(rest, "#"+e.PR); found && e.PR != "" {
		rest = after
	}
	rest = strings.TrimLeft(rest, punctuation)
	return strings.TrimLeft(rest[len(leadingCommitID(rest)):], punctuation)
}

// NoteAuthor returns the lane and the stamp of a note such as "PAUSED — lane a, …". Both are empty for a line of
// ordinary prose.
func NoteAuthor(text string) (lane, stamp string) {
	word := prefixWhile(text, func(c byte) bool { return isUpper(c) || c == '-' })
	rest, ok := strings.CutPrefix(text[len(word):], spacedDash+"lane ")
	if word == "" || !ok {
		return "", ""
	}
	return leadingName(rest), firstStamp(rest)
}

func leadingName(text string) string { return prefixWhile(text, isNameByte) }

// MentionedLane returns the name after the first "lane " in a line of LANES.md, or the empty string.
func MentionedLane(text string) string {
	return firstValueAfter(text, leadingName, "lane ")
}

// entryKind returns the kind with which text starts, or the empty string. The kind must be followed by an em dash or a
// hyphen, with blanks on both sides.
func entryKind(text string) string {
	for _, kind := range Kinds {
		rest, ok := strings.CutPrefix(text, kind)
		gap := prefixWhile(rest, isBlank)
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

// firstValueAfter looks in text for a marker, which is a fixed string such as "PR #", and calls take on what follows
// it. It returns the first result that is not empty. It tries every occurrence of one marker before the next marker.
func firstValueAfter(text string, take func(rest string) string, markers ...string) string {
	for _, marker := range markers {
		for rest := text; ; {
			at := indexOfMarker(rest, marker)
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

// LeadingDigits returns the digits with which text starts, or the empty string.
func LeadingDigits(text string) string { return prefixWhile(text, isDigit) }

func repoBeforeMain(text string) string {
	repo := prefixWhile(text, func(c byte) bool { return isNameByte(c) || c == '/' })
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

// leadingCommitID returns the word with which text starts if that is 7 to 40 lower-case hex digits, and otherwise the
// empty string.
func leadingCommitID(text string) string {
	hex := prefixWhile(text, isLowerHex)
	if len(hex) < 7 || len(hex) > 40 || continuesWord(text[len(hex):]) {
		return ""
	}
	return hex
}

// continuesWord reports whether rest starts with a letter, a digit or an underscore, so that the word before it has not
// ended.
func continuesWord(rest string) bool {
	r, _ := utf8.DecodeRuneInString(rest)
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// ownerAndRepoBeforeMain returns the owner/repo of the first "owner/repo main" in text, or the empty string.
func ownerAndRepoBeforeMain(text string) string {
	nameStart := func(end int) int {
		for end > 0 && isNameByte(text[end-1]) {
			end--
		}
		return end
	}
	for from := 0; ; {
		at := indexOfMarker(text[from:], " main")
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
	const dateLength = len("2026-10-02")
	for from := dateLength; from < len(text); from++ {
		at := strings.IndexByte(text[from:], 'T')
		if at < 0 {
			break
		}
		from += at
		if stamp := leadingStamp(text[from-dateLength:]); stamp != "" {
			return stamp
		}
	}
	return ""
}
