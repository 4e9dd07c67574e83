package textmatch

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"lanes-index/internal/lists"
)

// Words holds the words that a search looks for. It is not safe for concurrent use.
type Words struct {
	normalized [][]byte
	normalizer *normalizer
	// ascii holds the normalized words as strings if all of them are ASCII, and is nil otherwise.
	ascii []string
}

// NewWords normalizes the words of a search, which it takes as the user typed them.
func NewWords(typed []string) Words {
	n := newNormalizer()
	w := Words{normalized: lists.Map(typed, func(word string) []byte { return bytes.Clone(n.normalize(word)) }), normalizer: n}
	if !bytes.ContainsFunc(slices.Concat(w.normalized...), func(r rune) bool { return r >= utf8.RuneSelf }) {
		w.ascii = lists.Map(w.normalized, func(word []byte) string { return string(word) })
	}
	return w
}

// AllIn reports whether text holds every word, once both are normalized.
func (w Words) AllIn(text string) bool {
	normal := w.normalizer.normalize(text)
	return !slices.ContainsFunc(w.normalized, func(word []byte) bool { return !bytes.Contains(normal, word) })
}

// AllPlainlyIn is a quick form of AllIn that does not normalize text, so false does not rule out a match. It is true
// only if every word is ASCII and appears in text in lower case, with no character beyond ASCII right after it, since
// that could be a combining accent.
func (w Words) AllPlainlyIn(text string) bool {
	return w.ascii != nil && !slices.ContainsFunc(w.ascii, func(word string) bool {
		_, after, found := strings.Cut(text, word)
		return !found || after != "" && after[0] >= utf8.RuneSelf
	})
}
