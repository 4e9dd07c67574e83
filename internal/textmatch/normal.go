// Package textmatch compares text as search does: without regard to case, to Unicode's normal forms, or to whether quotes are curly.
package textmatch

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// normalizer brings text to one case and one normal form. The library is slow and the register has
// few distinct runes beyond ASCII, so it goes a rune at a time and remembers each.
type normalizer struct {
	caser cases.Caser
	known map[rune]normalRune
	buf   []byte
}

type normalRune struct {
	text string
	// combines marks an accent or the like, which cannot be treated apart from the rune before it.
	combines bool
}

// newNormalizer returns a normalizer, which is for one goroutine.
func newNormalizer() *normalizer {
	return &normalizer{caser: cases.Fold(), known: map[rune]normalRune{}}
}

func (n *normalizer) whole(text string) string {
	return strings.Map(Straighten, norm.NFC.String(n.caser.String(norm.NFD.String(text))))
}

// Straighten turns a curly quote or apostrophe, as phones and editors type them, into a straight one.
func Straighten(r rune) rune {
	switch r {
	case '‘', '’', '‚', '‛', 'ʼ':
		return '\''
	case '“', '”', '„', '‟':
		return '"'
	}
	return r
}

// normal returns the text in that form, which is valid until the next call.
func (n *normalizer) normal(text string) []byte {
	n.buf = n.buf[:0]
	for line := text; text != ""; {
		text = n.lowerASCII(text)
		r, size := utf8.DecodeRuneInString(text)
		if size == 0 {
			break
		}
		normal, ok := n.known[r]
		if !ok {
			normal = normalRune{n.whole(string(r)), !norm.NFC.PropertiesString(text).BoundaryBefore()}
			n.known[r] = normal
		}
		if normal.combines {
			return []byte(n.whole(line))
		}
		n.buf, text = append(n.buf, normal.text...), text[size:]
	}
	return n.buf
}

// lowerASCII lowers text as far as it is ASCII, and returns the rest. Nearly all of a search's time is spent here.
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
