package postgres

import (
	"strings"

	"lanes-index/internal/register"
)

// findPassword takes the text of a passfile, and returns the password on the first line that matches the wanted host,
// port, database and user. It returns the empty string if no line matches. It reads the text as libpq does, whereas
// pgx's own reader trims blanks off a password and misreads some backslash escapes.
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

// cutField splits text at the first colon that no backslash escapes. It returns the field before the colon, unescaped,
// and the text after the colon.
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
