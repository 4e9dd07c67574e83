// Package folding compares text as search does: without regard to case or to Unicode's normal forms.
package folding

import (
	"slices"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Folder brings text to one case and one normal form. The library is slow and the register has
// few distinct runes beyond ASCII, so it goes a rune at a time and remembers each.
type Folder struct {
	caser cases.Caser
	known map[rune]foldedRune
	buf   []byte
}

type foldedRune struct {
	text string
	// combines marks an accent or the like, which cannot be folded apart from the rune before it.
	combines bool
}

// New returns a Folder, which is for one goroutine.
func New() *Folder { return &Folder{caser: cases.Fold(), known: map[rune]foldedRune{}} }

func (f *Folder) whole(text string) string {
	return norm.NFC.String(f.caser.String(norm.NFD.String(text)))
}

// Fold returns the folded text, which is valid until the next call.
func (f *Folder) Fold(text string) []byte {
	f.buf = f.buf[:0]
	for line := text; text != ""; {
		text = f.foldASCII(text)
		r, size := utf8.DecodeRuneInString(text)
		if size == 0 {
			break
		}
		folded, ok := f.known[r]
		if !ok {
			folded = foldedRune{f.whole(string(r)), !norm.NFC.PropertiesString(text).BoundaryBefore()}
			f.known[r] = folded
		}
		if folded.combines {
			return []byte(f.whole(line))
		}
		f.buf, text = append(f.buf, folded.text...), text[size:]
	}
	return f.buf
}

// foldASCII folds text as far as it is ASCII, and returns the rest. Nearly all of a search's time is spent here.
func (f *Folder) foldASCII(text string) (rest string) {
	start := len(f.buf)
	f.buf = slices.Grow(f.buf, len(text))
	out := f.buf[start : start+len(text)]
	for i := range out {
		c := text[i]
		if c >= utf8.RuneSelf {
			f.buf = f.buf[:start+i]
			return text[i:]
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		out[i] = c
	}
	f.buf = f.buf[:start+len(text)]
	return ""
}
