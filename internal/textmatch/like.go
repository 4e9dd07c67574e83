package textmatch

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"lanes-index/internal/lists"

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

// What stands for a rune of a word in its pattern, from the narrowest.
const (
	itself = iota
	anyRune
	anyText
)

// likePattern puts a wildcard for each rune that a line could spell otherwise, as "straße" does the ss of "strasse".
func likePattern(word []rune) string {
	wild, possible := make([]int, len(word)), disguisesOfASCII
	for i, r := range word {
		if r >= utf8.RuneSelf {
			possible = disguises()
		}
		properties := norm.NFC.PropertiesString(string(r))
		if strings.ContainsRune("%_\\\x00\ufffd", r) || !norm.NFD.IsNormalString(string(r)) || !properties.BoundaryBefore() {
			wild[i] = anyText
		}
		if i > 0 && !properties.BoundaryBefore() { // an accent may have been written as part of its letter
			wild[i-1] = anyText
		}
	}
	for _, disguise := range possible {
		// It may hang over either end of the word.
		for start := 1 - len(disguise); start < len(word); start++ {
			from, to := max(start, 0), min(start+len(disguise), len(word))
			if slices.Equal(word[from:to], disguise[from-start:to-start]) {
				for i := from; i < to; i++ {
					wild[i] = max(wild[i], widthOf(disguise))
				}
			}
		}
	}
	pattern := "%"
	for i, r := range word {
		switch {
		case wild[i] == itself:
			pattern += string(r)
		case strings.HasSuffix(pattern, "%"):
		case wild[i] == anyRune:
			pattern += "_"
		default:
			pattern += "%"
		}
	}
	return strings.TrimSuffix(pattern, "%") + "%"
}

// widthOf is anyRune for the likes of the k that a Kelvin sign becomes.
func widthOf(disguise []rune) int {
	if len(disguise) == 1 && disguise[0] < utf8.RuneSelf {
		return anyRune
	}
	return anyText
}

// disguisesOfASCII are those of disguises that have any. Nearly every word is ASCII, and finding them all takes longer than a small search.
var disguisesOfASCII = lists.Map(strings.Fields("' \" ; ` k s ss st ff fi fl ffi ffl i\u0307 'n a\u02be"), func(text string) []rune { return []rune(text) })

// changing has the stretches of Unicode in which any rune has a case or a decomposition. The rest is six times as long.
var changing = [][2]rune{{utf8.RuneSelf, 0x33FF}, {0xA640, 0xABFF}, {0xF900, 0x11FFF}, {0x16100, 0x16FFF}, {0x1D100, 0x1D1FF}, {0x1E900, 0x1E9FF}, {0x2F800, 0x2FA1F}}

// disguises has what each rune beyond ASCII becomes, where that is not itself.
var disguises = sync.OnceValue(func() (all [][]rune) {
	n := newNormalizer()
	var encoded []byte
	for _, stretch := range changing {
		for r := stretch[0]; r <= stretch[1]; r++ {
			encoded = utf8.AppendRune(encoded[:0], r)
			if unchanged, _ := n.caser.Span(encoded, true); unchanged > 0 && Straighten(r) == r && norm.NFD.Properties(encoded).Decomposition() == nil {
				continue
			}
			if normal := n.whole(string(r)); normal != string(r) {
				all = append(all, []rune(normal))
			}
		}
	}
	return all
})
