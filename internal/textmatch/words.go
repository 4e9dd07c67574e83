package textmatch

import (
	"bytes"
	"slices"

	"lanes-index/internal/lists"
)

// Words is what a search looks for. It is for one goroutine.
type Words struct {
	normal     [][]byte
	normalizer *normalizer
}

// NewWords takes them as they were typed.
func NewWords(typed []string) Words {
	n := newNormalizer()
	return Words{lists.Map(typed, func(word string) []byte { return bytes.Clone(n.normal(word)) }), n}
}

// AllIn reports whether a text holds every one.
func (w Words) AllIn(text string) bool {
	normal := w.normalizer.normal(text)
	return !slices.ContainsFunc(w.normal, func(word []byte) bool { return !bytes.Contains(normal, word) })
}
