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

// The register's paths in its repository.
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
		text, _ = unicode.UTF8.NewDecoder().String(text) // replaces, never fails
	}
	return strings.ReplaceAll(text, "\x00", "\uFFFD")
}

// IsText reports whether Sanitize would leave text as it is. UTF-16 fails by its NULs.
func IsText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

// Line is one line of a file, without its LF.
type Line struct {
	Ordinal int64
	Raw     string
}

// Lines yields the sanitized lines of text, numbered from first.
func Lines(text string, first int64) iter.Seq[Line] { return LinesOfValidText(Sanitize(text), first) }

// LinesOfValidText is Lines for text that is known to pass IsText.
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

// Clean is the line without what an editor added: a trailing CR, and the file's BOM.
func (l Line) Clean() string {
	text := strings.TrimSuffix(l.Raw, "\r")
	if l.Ordinal == 1 {
		return strings.TrimPrefix(text, BOM)
	}
	return text
}

// Blank reports whether the line would be blank in a clean file.
func (l Line) Blank() bool { return trim(l.Clean()) == "" }

// Fold lower-cases ASCII only, which is how lane names and repositories compare.
func Fold(name string) string {
	first := len(span(name, func(c byte) bool { return !isUpper(c) }))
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

// IsLaneName reports whether name is within the grammar of lane names.
func IsLaneName(name string) bool { return name != "" && span(name, isNameByte) == name }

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

// StampLayout formats a UTC time as a stamp.
const StampLayout = "2006-01-02T15:04:05Z"

// Stamp returns the stamp of t.
func Stamp(t time.Time) string { return t.UTC().Format(StampLayout) }

// PadStamp gives a minute stamp its seconds, so that stamps sort as text.
func PadStamp(stamp string) string {
	if len(stamp) == len(minuteShape) {
		return stamp[:len(stamp)-1] + ":00Z"
	}
	return stamp
}

// StampTime converts a stamp. It fails for a date that is not in the calendar.
func StampTime(stamp string) (time.Time, bool) {
	// RFC3339 has a fast path, and the shape keeps out all that it allows besides a stamp.
	t, err := time.Parse(time.RFC3339, PadStamp(stamp))
	return t, err == nil && leadingStamp(stamp) == stamp
}

// Epoch is a stamp in Unix seconds, or nil if it is missing or not in the calendar.
func Epoch(stamp string) *int64 {
	t, ok := StampTime(stamp)
	if !ok {
		return nil
	}
	return new(t.Unix())
}

// Shapes for hasShape: 9 stands for a digit, and x for a hex digit.
const (
	minuteShape = "9999-99-99T99:99Z"
	secondShape = "9999-99-99T99:99:99Z"
	uuidShape   = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
)

func hasShape(text, shape string) bool {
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

func leadingStamp(text string) string {
	for _, shape := range [...]string{secondShape, minuteShape} {
		if hasShape(text, shape) {
			return text[:len(shape)]
		}
	}
	return ""
}

// IsUUID reports whether text is exactly one 8-4-4-4-12 hex id.
func IsUUID(text string) bool { return len(text) == len(uuidShape) && hasShape(text, uuidShape) }

// span returns the longest prefix of text whose bytes all pass.
func span(text string, pass func(byte) bool) string {
	for i := range len(text) {
		if !pass(text[i]) {
			return text[:i]
		}
	}
	return text
}

// indexSpaced is strings.Index. That hops from one first byte of the marker to the next, which in prose
// is slow for a marker that starts with a space, so the rest is looked for and the space checked afterwards.
func indexSpaced(text, marker string) int {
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

func trim(text string) string {
	text = text[len(span(text, isBlank)):]
	for text != "" && isBlank(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}
