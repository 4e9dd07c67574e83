package textmatch

import (
	"slices"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestPatternsKeepWhatHasOneSpelling(t *testing.T) {
	for word, want := range map[string]string{
		"ruling": "%ruling%", "don't": "%don_t%", "sweep": "%weep%", "flaky": "%a_y%", "office": "%o%ce%", "caf\u00e9": "%caf%", "q\u0301x": "%x%",
		"設計": "%設計%", "привет": "%", "5%_6": "%5%6%", "acme/dock#7": "%acme/doc_#7%",
	} {
		if got := likePattern([]rune(word)); got != want {
			t.Errorf("%q has the pattern %q, want %q", word, got, want)
		}
	}
}

func TestEveryRuneThatChangesHasItsNormalFormListed(t *testing.T) {
	known := map[string]bool{}
	for _, form := range changedNormalForms() {
		known[string(form)] = true
		isThisForm := func(listed []rune) bool { return slices.Equal(listed, form) }
		if slices.Min(form) < utf8.RuneSelf && !slices.ContainsFunc(normalFormsWithASCII, isThisForm) {
			t.Errorf("disguisesOfASCII lacks %+q", string(form))
		}
	}
	n := newNormalizer()
	for r := rune(utf8.RuneSelf); r <= unicode.MaxRune; r++ {
		if !unicode.IsGraphic(r) {
			continue
		}
		if normal := n.normalizeUncached(string(r)); normal != string(r) && !known[normal] {
			t.Errorf("%U becomes %q, so a search could miss it", r, normal)
		}
	}
}

func TestAWordStandsPlainlyOnlyWhereNoAccentCanFollow(t *testing.T) {
	words := NewWords([]string{"CAFE", "open"})
	for text, want := range map[string]bool{"the cafe is open": true, "the cafe\u0301 is open": false, "the Cafe is open": false, "the cafe": false} {
		if words.AllPlainlyIn(text) != want || want && !words.AllIn(text) {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
