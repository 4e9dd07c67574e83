package postgres

import (
	"strings"

	"lanes-index/internal/register"
)

// findPassword reads a passfile as libpq does. pgx's own reader trims blanks off a
// password, and knows only two of the escapes.
func findPassword(passfile string, wanted ...string) string {
	for line := range strings.Lines(strings.TrimPrefix(passfile, register.BOM)) {
		rest, matches := strings.TrimRight(line, "\r\n"), !strings.HasPrefix(line, "#")
		for _, want := range wanted {
			wildcard := strings.HasPrefix(rest, "*:")
			var field string
			field, rest = cutField(rest)
			matches = matches && (wildcard || field == want)
		}
		if matches {
			password, _ := cutField(rest)
			return password
		}
	}
	return ""
}

// cutField cuts at the first colon that no backslash protects.
func cutField(text string) (field, rest string) {
	var unescaped strings.Builder
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == ':':
			return unescaped.String(), text[i+1:]
		case text[i] == '\\' && i+1 < len(text):
			i++
		}
		unescaped.WriteByte(text[i])
	}
	return unescaped.String(), ""
}
