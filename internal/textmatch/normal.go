// Package textmatch compares text as search does: without regard to case, to Unicode's normal forms, or to whether
// quotes are curly.
package textmatch

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// normalizer converts text to one case and one Unicode normal form. The library for that is slow, and a register has
// few distinct runes beyond ASCII, so the normalizer converts a rune at a time and caches each result.
type normalizer struct {
	caser cases.Caser
	cache map[rune]normalRune
	buf   []byte
}

// normalRune is the cached result of normalizing one rune.
type normalRune struct {
	text string
	// combines is true for an accent or the like, which cannot be normalized apart from the rune before it.
	combines bool
}

// newNormalizer returns a normalizer, which is not safe for concurrent use.
func newNormalizer() *normalizer {
	return &normalizer{caser: cases.Fold(), cache: map[rune]normalRune{}}
}

// normalizeUncached normalizes text in one piece through the library, which is slow but handles combining runes.
func (n *normalizer) normalizeUncached(text string) string {
	return strings.Map(StraightenQuote, norm.NFC.String(n.caser.String(norm.NFD.String(text))))
}

// StraightenQuote turns a curly quote or apostrophe, as phones and editors type them, into a straight one. It returns
// any other rune unchanged.
func StraightenQuote(r rune) rune {
	switch r {
	case '‘', '’', '‚', '‛', 'ʼ':
		return '\''
	case '“', '”', '„', '‟':
		return '"'
	}
	return r
}

// normalize returns text in one case and one normal form. The result is valid only until the next call.
func (n *normalizer) normalize(text string) []byte {
	n.buf = n.buf[:0]
	for line := text; text != ""; {
		text = n.lowerASCII(text)
		r, size := utf8.DecodeRuneInString(text)
		if size == 0 {
			break
		}
		normal, ok := n.cache[r]
		if !ok {
			normal = normalRune{n.normalizeUncached(string(r)), !norm.NFC.PropertiesString(text).BoundaryBefore()}
			n.cache[r] = normal
		}
		if normal.combines {
			return []byte(n.normalizeUncached(line))
		}
		n.buf, text = append(n.buf, normal.text...), text[size:]
	}
	return n.buf
}

// lowerASCII appends the leading ASCII part of text to the buffer in lower case, and returns the rest of text. Nearly
// all of a search's time is spent here.
func (n *normalizer) lowerASCII(text string) (rest string) {
	start := len(n.buf)
	n.buf = slices.Grow(n.buf, len(text))
	out := n.buf[start : start+len(text)]
	for i := range out {
		c := text[i]
		if c >= utf8.RuneSelf {
			n.buf = n.buf[:start+i]
			return text[i:]
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		out[i] = c
	}
	n.buf = n.buf[:start+len(text)]
	return ""
}
