package textmatch

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// LikePatterns has, for each word, a LIKE pattern that every line with that word fits. The most telling come first.
// They only narrow a search: LIKE knows no case beyond ASCII, and no normal forms.
func (w Words) LikePatterns() []string {
	const longestWord = 200 // runes; SQLite refuses a very long pattern
	var patterns []string
	for _, normal := range w.normal {
		word := []rune(string(normal))
		patterns = append(patterns, likePattern(word[:min(len(word), longestWord)]))
	}
	literal := func(pattern string) int { return len(pattern) - strings.Count(pattern, "%") }
	slices.SortStableFunc(patterns, func(a, b string) int { return cmp.Compare(literal(b), literal(a)) })
	return patterns
}

// likePattern puts a wildcard for each rune that a line could spell otherwise, as "straße" does the ss of "strasse".
func likePattern(word []rune) string {
	wild := make([]bool, len(word))
	for i, r := range word {
		properties := norm.NFC.PropertiesString(string(r))
		wild[i] = strings.ContainsRune("%_\\\x00\ufffd", r) || !norm.NFD.IsNormalString(string(r)) || !properties.BoundaryBefore()
		if i > 0 && !properties.BoundaryBefore() { // an accent may have been written as part of its letter
			wild[i-1] = true
		}
	}
	for _, disguise := range disguises() {
		// It may hang over either end of the word.
		for start := 1 - len(disguise); start < len(word); start++ {
			from, to := max(start, 0), min(start+len(disguise), len(word))
			if slices.Equal(word[from:to], disguise[from-start:to-start]) {
				for i := from; i < to; i++ {
					wild[i] = true
				}
			}
		}
	}
	pattern := "%"
	for i, r := range word {
		if !wild[i] {
			pattern += string(r)
		} else if !strings.HasSuffix(pattern, "%") {
			pattern += "%"
		}
	}
	return strings.TrimSuffix(pattern, "%") + "%"
}

// disguises has what each rune beyond ASCII becomes, where that is not itself.
var disguises = sync.OnceValue(func() (all [][]rune) {
	const lastThatChanges = 0x2FA1D
	n := newNormalizer()
	var encoded []byte
	for r := rune(utf8.RuneSelf); r <= lastThatChanges; r++ {
		encoded = utf8.AppendRune(encoded[:0], r)
		if unchanged, _ := n.caser.Span(encoded, true); unchanged > 0 && norm.NFD.Properties(encoded).Decomposition() == nil {
			continue
		}
		if normal := n.whole(string(r)); normal != string(r) {
			all = append(all, []rune(normal))
		}
	}
	return all
})
