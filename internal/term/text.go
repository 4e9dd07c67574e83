// Package term formats output for people. It escapes text from the register, so that nothing in that text can move the
// cursor, recolour the screen or run in a shell.
package term

import (
	"fmt"
	"math"
	"strings"
	"time"
	"unicode"
)

// needsEscape reports whether r is a control character, a byte order mark or a character that reorders text.
func needsEscape(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && (r == '\ufeff' || unicode.Is(unicode.Bidi_Control, r))
}

// isSafeToPrint reports whether text is valid UTF-8 with nothing to escape.
func isSafeToPrint(text string) bool {
	for _, r := range text {
		if (r < ' ' || r > '~') && (r == unicode.ReplacementChar || needsEscape(r)) {
			return false
		}
	}
	return true
}

// Visible returns text with escapes, such as \x1b, in place of control characters and characters that reorder text.
func Visible(text string) string {
	if isSafeToPrint(text) {
		return text
	}
	var out strings.Builder
	for _, r := range strings.ToValidUTF8(text, "\uFFFD") {
		switch {
		case !needsEscape(r):
			out.WriteRune(r)
		case r == '\t':
			out.WriteString(`\t`)
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case r <= unicode.MaxLatin1:
			fmt.Fprintf(&out, `\x%02x`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

// Age formats a duration in its two largest units, such as "3h 12m". Anything under a minute is "<1m".
func Age(d time.Duration) string {
	minutes := int64(d / time.Minute)
	switch hours := minutes / 60; {
	case minutes < 1: // This includes a negative age, from a clock that stepped back.
		return "<1m"
	case hours < 1:
		return fmt.Sprintf("%dm", minutes)
	case hours < 24:
		return fmt.Sprintf("%dh %dm", hours, minutes%60)
	default:
		return fmt.Sprintf("%dd %dh", hours/24, hours%24)
	}
}

// FormatSeconds formats a number of seconds as Age does, but shows the seconds too if the total is under an hour.
func FormatSeconds(seconds int64) string {
	switch {
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 60*60:
		return fmt.Sprintf("%dm %ds", seconds/60, seconds%60)
	}
	const longest = int64(math.MaxInt64 / time.Second)
	return Age(time.Duration(min(seconds, longest)) * time.Second)
}
