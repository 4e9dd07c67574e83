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

// LikePatterns returns an SQL LIKE pattern for each word, the most selective first. Every line that contains the word
// matches its pattern, but other lines may match too, so check each match with AllIn. The patterns are loose because
// LIKE ignores case only in ASCII, and knows nothing of Unicode's normal forms.
func (w Words) LikePatterns() []string {
	const longestWord = 200 // The limit is in runes. SQLite refuses a very long pattern.
	var patterns []string
	for _, normal := range w.normalized {
		word := []rune(string(normal))
		patterns = append(patterns, likePattern(word[:min(len(word), longestWord)]))
	}
	literalLength := func(pattern string) int { return len(pattern) - strings.Count(pattern, "%") }
	slices.SortStableFunc(patterns, func(a, b string) int { return cmp.Compare(literalLength(b), literalLength(a)) })
	return patterns
}

// These say how a rune of a word is written in its LIKE pattern, from narrowest to widest: as itself, as _ or as %.
const (
	literalRune = iota
	anyRune
	anyText
)

// likePattern returns the LIKE pattern for a normalized word. It puts a wildcard for each rune that a line could spell
// in another way. For example, the ss of "strasse" becomes a wildcard, so that "straße" matches.
func likePattern(word []rune) string {
	wildcards, candidates := make([]int, len(word)), normalFormsWithASCII
	for i, r := range word {
		if r >= utf8.RuneSelf {
			candidates = changedNormalForms()
		}
		properties := norm.NFC.PropertiesString(string(r))
		if strings.ContainsRune("%_\\\x00\ufffd", r) || !norm.NFD.IsNormalString(string(r)) || !properties.BoundaryBefore() {
			wildcards[i] = anyText
		}
		// A line may write an accent and its letter as one rune, so the letter needs a wildcard too.
		if i > 0 && !properties.BoundaryBefore() {
			wildcards[i-1] = anyText
		}
	}
	for _, form := range candidates {
		// The form may overlap either end of the word.
		for start := 1 - len(form); start < len(word); start++ {
			from, to := max(start, 0), min(start+len(form), len(word))
			if slices.Equal(word[from:to], form[from-start:to-start]) {
				for i := from; i < to; i++ {
					wildcards[i] = max(wildcards[i], wildcardFor(form))
				}
			}
		}
	}
	pattern := "%"
	for i, r := range word {
		switch {
		case wildcards[i] == literalRune:
			pattern += string(r)
		case strings.HasSuffix(pattern, "%"):
		case wildcards[i] == anyRune:
			pattern += "_"
		default:
			pattern += "%"
		}
	}
	return strings.TrimSuffix(pattern, "%") + "%"
}

// wildcardFor returns the wildcard that matches whatever rune normalizes to form. That is anyRune for a single ASCII
// character, such as the k that a Kelvin sign becomes, and otherwise anyText.
func wildcardFor(form []rune) int {
	if len(form) == 1 && form[0] < utf8.RuneSelf {
		return anyRune
	}
	return anyText
}

// normalFormsWithASCII lists the results of changedNormalForms that contain an ASCII character, such as the ss that ß
// becomes. An ASCII word needs only these. They are written out because computing all the forms takes longer than a
// small search.
var normalFormsWithASCII = lists.Map(strings.Fields("' \" ; ` k s ss st ff fi fl ffi ffl i\u0307 'n a\u02be"), func(text string) []rune { return []rune(text) })

// changeableRanges lists the ranges of Unicode in which some rune has a case or a decomposition. Only these are
// scanned, since the rest of Unicode is six times as long.
var changeableRanges = [][2]rune{{utf8.RuneSelf, 0x33FF}, {0xA640, 0xABFF}, {0xF900, 0x11FFF}, {0x16100, 0x16FFF}, {0x1D100, 0x1D1FF}, {0x1E900, 0x1E9FF}, {0x2F800, 0x2FA1F}}

// changedNormalForms returns the normalized form of each rune beyond ASCII that normalizing changes, such as the ss
// that ß becomes.
var changedNormalForms = sync.OnceValue(func() (all [][]rune) {
	n := newNormalizer()
	var encoded []byte
	for _, stretch := range changeableRanges {
		for r := stretch[0]; r <= stretch[1]; r++ {
			encoded = utf8.AppendRune(encoded[:0], r)
			if unchanged, _ := n.caser.Span(encoded, true); unchanged > 0 && StraightenQuote(r) == r && norm.NFD.Properties(encoded).Decomposition() == nil {
				continue
			}
			if normal := n.normalizeUncached(string(r)); normal != string(r) {
				all = append(all, []rune(normal))
			}
		}
	}
	return all
})
