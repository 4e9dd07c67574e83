// Package register parses the register's text files. It does no I/O, and a line
// that it cannot read is a value, never an error.
package register

import (
	"iter"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// These are the paths of a register's files within its git repository.
const (
	RegisterPath = "lanes/LANES.md"
	ArchivePath  = "lanes/archive/LANES-retired.md"
	AliasesPath  = "lanes/aliases.tsv"
	ReposPath    = "lanes/repos.tsv"
	MirrorPath   = "lanes/STORE"
	LogDir       = "lanes/log/"
)

// BOM is the UTF-8 byte order mark that some editors put before a file.
const BOM = "\ufeff"

// Sanitize replaces NUL and invalid UTF-8 with U+FFFD, since Postgres stores neither.
func Sanitize(text string) string {
	if !utf8.ValidString(text) {
		text, _ = unicode.UTF8.NewDecoder().String(text) // The decoder replaces bad bytes, and never fails.
	}
	return strings.ReplaceAll(text, "\x00", "\uFFFD")
}

// IsText reports whether Sanitize would leave text unchanged. It is false for UTF-16 text, which contains NULs.
func IsText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

// Line is one line of a file, without its LF.
type Line struct {
	Ordinal int64
	Raw     string
}

// Lines yields the sanitized lines of text, numbered from first.
func Lines(text string, first int64) iter.Seq[Line] { return LinesOfValidText(Sanitize(text), first) }

// LinesOfValidText is like Lines, but does not sanitize. The text must be known to pass IsText.
func LinesOfValidText(text string, first int64) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		ordinal := first
		for raw := range strings.Lines(text) {
			if !yield(Line{ordinal, strings.TrimSuffix(raw, "\n")}) {
				return
			}
			ordinal++
		}
	}
}

// Clean returns the line without what an editor may have added: a trailing CR and, on the first line, a BOM.
func (l Line) Clean() string {
	text := strings.TrimSuffix(l.Raw, "\r")
	if l.Ordinal == 1 {
		return strings.TrimPrefix(text, BOM)
	}
	return text
}

// Blank reports whether the line has only spaces and tabs, apart from a trailing CR or a BOM.
func (l Line) Blank() bool { return trimBlanks(l.Clean()) == "" }

// Fold returns name with its ASCII letters in lower case. Lane names and repositories are compared in this form.
func Fold(name string) string {
	first := len(prefixWhile(name, func(c byte) bool { return !isUpper(c) }))
	if first == len(name) {
		return name
	}
	folded := []byte(name)
	for i, c := range folded {
		if isUpper(c) {
			folded[i] = c + 'a' - 'A'
		}
	}
	return string(folded)
}

// IsDigits reports whether text is one or more digits.
func IsDigits(text string) bool { return text != "" && LeadingDigits(text) == text }

// IsLaneName reports whether name is a valid lane name: one or more ASCII letters, digits, dots, underscores or
// hyphens.
func IsLaneName(name string) bool { return name != "" && prefixWhile(name, isNameByte) == name }

// LaneOfLog returns the lane that the log at path belongs to.
func LaneOfLog(path string) string {
	name := strings.TrimPrefix(path, LogDir)
	if stem := len(name) - len(".md"); stem >= 0 && Fold(name[stem:]) == ".md" {
		return name[:stem]
	}
	return name
}

// PathsOfLog lists every path at which a lane's log may be, the usual one first.
func PathsOfLog(lane string) []string {
	stem := LogDir + lane
	return []string{stem + ".md", stem, stem + ".MD", stem + ".Md", stem + ".mD"}
}

// StampLayout is the time layout of a stamp, which is a UTC time as the register writes it.
const StampLayout = "2006-01-02T15:04:05Z"

// Stamp formats t as a register's stamp, in UTC and to the second.
func Stamp(t time.Time) string { return t.UTC().Format(StampLayout) }

// PadStamp adds ":00" to a stamp that has no seconds, so that stamps sort correctly as text.
func PadStamp(stamp string) string {
	if len(stamp) == len(minuteShape) {
		return stamp[:len(stamp)-1] + ":00Z"
	}
	return stamp
}

// StampTime converts a stamp to a time. It returns false if the stamp is malformed, or its date is not in the calendar.
func StampTime(stamp string) (time.Time, bool) {
	// time.Parse has a fast path for RFC3339. That layout allows more than a stamp does, so the shape is checked too.
	t, err := time.Parse(time.RFC3339, PadStamp(stamp))
	return t, err == nil && leadingStamp(stamp) == stamp
}

// Epoch returns a stamp's time in Unix seconds, or nil if the stamp is missing or not in the calendar.
func Epoch(stamp string) *int64 {
	t, ok := StampTime(stamp)
	if !ok {
		return nil
	}
	return new(t.Unix())
}

// These are the patterns for startsWithShape. In each, 9 stands for a digit and x for a hex digit.
const (
	minuteShape = "9999-99-99T99:99Z"
	secondShape = "9999-99-99T99:99:99Z"
	uuidShape   = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
)

func startsWithShape(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		c, want := text[i], shape[i]
		switch {
		case want == '9' && isDigit(c):
		case want == 'x' && (isLowerHex(c) || 'A' <= c && c <= 'F'):
		case want == c && want != 'x':
		default:
			return false
		}
	}
	return true
}

// leadingStamp returns the stamp with which text starts, or the empty string. It does not check the calendar.
func leadingStamp(text string) string {
	for _, shape := range [...]string{secondShape, minuteShape} {
		if startsWithShape(text, shape) {
			return text[:len(shape)]
		}
	}
	return ""
}

// IsUUID reports whether text is exactly one 8-4-4-4-12 hex id.
func IsUUID(text string) bool { return len(text) == len(uuidShape) && startsWithShape(text, uuidShape) }

// prefixWhile returns the longest prefix of text in which pass accepts every byte.
func prefixWhile(text string, pass func(byte) bool) string {
	for i := range len(text) {
		if !pass(text[i]) {
			return text[:i]
		}
	}
	return text
}

// indexOfMarker returns the same as strings.Index, but is faster for a marker that starts with a space. strings.Index
// stops at each occurrence of the marker's first byte, and prose is full of spaces. So this function searches for the
// rest of the marker, and checks the space afterwards.
func indexOfMarker(text, marker string) int {
	rest, spaced := strings.CutPrefix(marker, " ")
	if !spaced {
		return strings.Index(text, marker)
	}
	for from := 1; from < len(text); from++ {
		at := strings.Index(text[from:], rest)
		if at < 0 {
			break
		}
		from += at
		if text[from-1] == ' ' {
			return from - 1
		}
	}
	return -1
}

func isUpper(c byte) bool    { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isLowerHex(c byte) bool { return isDigit(c) || 'a' <= c && c <= 'f' }
func isBlank(c byte) bool    { return c == ' ' || c == '\t' }

func isNameByte(c byte) bool {
	return isDigit(c) || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '.' || c == '_' || c == '-'
}

func trimBlanks(text string) string {
	text = text[len(prefixWhile(text, isBlank)):]
	for text != "" && isBlank(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}
