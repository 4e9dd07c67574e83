package textmatch

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"lanes-index/internal/lists"
)

// Words is what a search looks for. It is for one goroutine.
type Words struct {
	normal     [][]byte
	normalizer *normalizer
	// ascii is nil unless all of normal is.
	ascii []string
}

// NewWords takes them as they were typed.
func NewWords(typed []string) Words {
	n := newNormalizer()
	w := Words{normal: lists.Map(typed, func(word string) []byte { return bytes.Clone(n.normal(word)) }), normalizer: n}
	if !bytes.ContainsFunc(slices.Concat(w.normal...), func(r rune) bool { return r >= utf8.RuneSelf }) {
		w.ascii = lists.Map(w.normal, func(word []byte) string { return string(word) })
	}
	return w
}

// AllIn reports whether a text holds every one.
func (w Words) AllIn(text string) bool {
	normal := w.normalizer.normal(text)
	return !slices.ContainsFunc(w.normal, func(word []byte) bool { return !bytes.Contains(normal, word) })
}

// AllPlainlyIn is a quick AllIn for a text that is likely to pass. It is true only if each word stands there as it is, and no accent can follow.
func (w Words) AllPlainlyIn(text string) bool {
	return w.ascii != nil && !slices.ContainsFunc(w.ascii, func(word string) bool {
		_, after, found := strings.Cut(text, word)
		return !found || after != "" && after[0] >= utf8.RuneSelf
	})
}
