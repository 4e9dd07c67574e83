// Package quote makes other people's text safe to put into our messages and scripts, where it must stay text.
package quote

import "strings"

// Shell quotes text, if necessary, so that a POSIX shell reads it as one word.
func Shell(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+:@"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Excerpt condenses text, such as a program's stderr, to one bounded line.
func Excerpt(text string) string {
	const longest = 400
	words := strings.Fields(text[:min(len(text), longest)])
	return strings.ToValidUTF8(strings.Join(words, " "), "")
}

// Clip returns text unchanged if it has at most longest bytes. Otherwise it cuts text to that length, at a whole
// character, and adds an ellipsis.
func Clip(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}
