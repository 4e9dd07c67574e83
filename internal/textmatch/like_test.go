package textmatch

import (
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestPatternsKeepWhatHasOneSpelling(t *testing.T) {
	for word, want := range map[string]string{
		"ruling": "%ruling%", "sweep": "%weep%", "flaky": "%a%y%", "office": "%o%ce%", "caf\u00e9": "%caf%", "q\u0301x": "%x%",
		"設計": "%設計%", "привет": "%", "5%_6": "%5%6%", "acme/dock#7": "%acme/doc%#7%",
	} {
		if got := likePattern([]rune(word)); got != want {
			t.Errorf("%q has the pattern %q, want %q", word, got, want)
		}
	}
}

func TestEveryRuneThatChangesIsADisguise(t *testing.T) {
	known := map[string]bool{}
	for _, disguise := range disguises() {
		known[string(disguise)] = true
	}
	n := newNormalizer()
	for r := rune(utf8.RuneSelf); r <= unicode.MaxRune; r++ {
		if !unicode.IsGraphic(r) {
			continue
		}
		if normal := n.whole(string(r)); normal != string(r) && !known[normal] {
			t.Errorf("%U becomes %q, so a search could miss it", r, normal)
		}
	}
}
