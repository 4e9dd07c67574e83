package register

import (
	"cmp"
	"iter"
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

// Kinds lists them all.
var Kinds = []string{
	Landing, Landed, Hold, HoldReleased, HoldRefresh, HoldRunID,
	HoldWithdrawn, HoldExpired, QueuedHold, LandingWithdrawn, LandingExpired,
}

// EndsFreeze reports whether a kind ends its lane's freeze.
func EndsFreeze(kind string) bool {
	return kind == HoldReleased || kind == HoldWithdrawn || kind == HoldExpired
}

// IsAboutLanding reports whether a kind is one of a landing's, and so not of a freeze's.
func IsAboutLanding(kind string) bool { return strings.HasPrefix(kind, Landing) || kind == Landed }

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
	return EntryOfKind(kind, text), true
}

// EntryOfKind finds the fields of a line, however it starts.
func EntryOfKind(kind, text string) Entry {
	entry := Entry{
		Kind: kind,
		Lane: MentionedLane(text),
		PR:   firstAfter(text, LeadingDigits, "PR #", "#"),
		Repo: IntoRepo(text),
		UTC:  firstStamp(text),
		Tip:  firstAfter(text, commitWord, "→ ", " main "),
	}
	if strings.Contains(text, "@") { // far quicker to rule out than the word
		entry.Session = firstAfter(text, sessionBeforeAt, "session ")
	}
	if entry.Repo == "" {
		entry.Repo = ownerAndRepoBeforeMain(text)
	}
	return entry
}

// IntoRepo returns X of the first "into X main".
func IntoRepo(text string) string { return firstAfter(text, repoBeforeMain, "into ") }

// ToolkitCounts reports whether the toolkit takes a LANDING or LANDED line for one. It is stricter than ParseEntry.
func ToolkitCounts(text string, entry Entry) (pr string, counts bool) {
	pr = firstAfter(text, LeadingDigits, "PR #")
	rest, ok := strings.CutPrefix(text, entry.Kind)
	return pr, ok && strings.HasPrefix(rest, dash) && entry.Lane != "" && pr != ""
}

// LaneSpokenFor returns X of "for lane X".
func LaneSpokenFor(text string) string { return firstAfter(text, name, "for lane ") }

// WordsBeforeMain yields each name or path that stands before the whole word main.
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

// Prose is what a register line says after its stamp or, if it has none, after its kind.
func (e Entry) Prose(text string) string {
	_, rest, _ := strings.Cut(text, cmp.Or(e.UTC, e.Kind))
	return trim(strings.TrimLeft(rest, " \t,:—-"))
}

// Reason is what a landing or a freeze says after naming its pull request, its main and its commit.
func (e Entry) Reason(text string) string {
	const punctuation = " \t,:;.—-"
	rest := e.Prose(text)
	if _, after, found := strings.Cut(rest, " main"); found && !continuesWord(after) {
		rest = after
	} else if _, after, found := strings.Cut(rest, "#"+e.PR); found && e.PR != "" {
		rest = after
	}
	rest = strings.TrimLeft(rest, punctuation)
	return strings.TrimLeft(rest[len(commitWord(rest)):], punctuation)
}

// NoteAuthor finds who wrote a note such as "PAUSED — lane a, …", and when. Prose has no author.
func NoteAuthor(text string) (lane, stamp string) {
	word := span(text, func(c byte) bool { return isUpper(c) || c == '-' })
	rest, ok := strings.CutPrefix(text[len(word):], dash+"lane ")
	if word == "" || !ok {
		return "", ""
	}
	return name(rest), firstStamp(rest)
}

func name(text string) string { return span(text, isNameByte) }

// MentionedLane returns the name after the first "lane " in a line of LANES.md.
func MentionedLane(text string) string {
	return firstAfter(text, name, "lane ")
}

func entryKind(text string) string {
	for _, kind := range Kinds {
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
			at := indexSpaced(rest, marker)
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

// LeadingDigits is empty unless the text starts with one.
func LeadingDigits(text string) string { return span(text, isDigit) }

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
		at := indexSpaced(text[from:], " main")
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
