package register

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// Unreadable is a log line that does not fit the toolkit's grammar, with the toolkit's reason.
type Unreadable struct {
	Ordinal int64
	Why     string
}

// UnreadableLineWarnings returns what the toolkit prints about one log's unreadable lines.
func UnreadableLineWarnings(path string, lines []Unreadable) (warnings []string) {
	if len(lines) == 0 {
		return nil
	}
	for _, line := range lines {
		warnings = append(warnings, fmt.Sprintf("unreadable: %s:%d (%s)", path, line.Ordinal, line.Why))
	}
	return append(warnings, fmt.Sprintf("%d unreadable line(s) above — an append-only log is never rewritten, "+
		"so a line no parser reads is a hold no tool will mention again", len(lines)))
}

// LooksUTF16 reports whether sanitized text was probably UTF-16, in which every other byte was a NUL.
func LooksUTF16(text string) bool {
	return text != "" && strings.Count(text, "\uFFFD")*5 >= utf8.RuneCountInString(text)*2
}

// IsConflictMarker reports whether text is one of the marker lines that git leaves in a file that did not merge.
func IsConflictMarker(text string) bool {
	head, _, _ := strings.Cut(text, " ")
	return head == "<<<<<<<" || head == ">>>>>>>" || head == "|||||||" || text == "======="
}

// These patterns are compiled on first use, since a sync never needs them.
var (
	fractionalStamp = lazyRegexp(`T\d\d:\d\d:\d\d[.,]\d+`)
	offsetStamp     = lazyRegexp(`T\d\d:\d\d(:\d\d)?[+-]\d\d`)
	wrongDash       = lazyRegexp(`^\s*\S+\s+(-+|–)\s+lane `)
	badlySpacedDash = lazyRegexp(`^\s*\S+?[\s\p{Zs}]*—[\s\p{Zs}]*lane\b`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// DiagnoseUnreadable explains in plain words what probably made a log line unreadable.
func DiagnoseUnreadable(line Line) string {
	text := line.Clean()
	_, why := ParseLogLine(text, "")
	switch {
	case LooksUTF16(text):
		return "the file looks like UTF-16; save it as UTF-8"
	case IsConflictMarker(text):
		return "a merge-conflict marker was committed; finish the merge"
	case line.Blank() && strings.HasSuffix(line.Raw, "\r"):
		return "a blank line with a CRLF ending; save the file with LF endings"
	case line.Ordinal == 1 && strings.HasPrefix(line.Raw, BOM) && (why == "" || Line{Raw: text}.IsBlankOrComment()):
		return "a BOM hides the start of the line; save the file as UTF-8 without a BOM"
	case hasMangledDash(text):
		return windows1252Advice
	case wrongDash().MatchString(text):
		return "a hyphen or an en dash stands where the em dash (—) belongs"
	case why == whyNoStamp && fractionalStamp().MatchString(text):
		return "a millisecond stamp; the toolkit reads whole seconds only"
	case why == whyNoStamp && offsetStamp().MatchString(text):
		return "the stamp has a zone offset; the toolkit reads UTC, ending in Z"
	case why == whyNoStamp:
		return "the stamp is missing, or is not written like 2026-10-02T08:00:11Z"
	case badlySpacedDash().MatchString(text) && !strings.Contains(text, spacedDash+"lane "):
		return "the dash needs exactly one plain space on each side"
	case strings.HasPrefix(why, whyTwoWords):
		return "the verb is more than one word; a line such as HOLD RELEASED belongs in LANES.md"
	case why == whyNoSession:
		return "the session field is missing after the lane"
	}
	return "it is not written as VERB — lane L, session S@W, STAMP, OBJECT; a comment starts with #"
}
