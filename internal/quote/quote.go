// Package quote fits other people's text into our messages and scripts, where it must stay text.
package quote

import "strings"

// Shell makes text one word for a POSIX shell.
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

// Clip cuts text to at most so many bytes, at a whole character, and marks the cut.
func Clip(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}
