package register

import (
	"slices"
	"strings"
)

const windows1252 = "its em dash (—) was saved as, or passed through, Windows-1252; type the dash again, and save the file as UTF-8"

// What Windows-1252 makes of an em or en dash: a byte that is not UTF-8, or three characters.
var mangledDashes = []string{"\uFFFD", "â€", "Ã¢"}

func startsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func hasMangledDash(text string) bool {
	head, _, found := strings.Cut(text, "lane ")
	return found && !strings.Contains(head, "—") &&
		slices.ContainsFunc(mangledDashes, func(mangled string) bool { return strings.Contains(head, mangled) })
}

// attempt matches what stands before, in and after the kind of a line that was meant as a register line.
var attempt = lazyRegexp(`^([\s\p{Zs}|>*_` + "`" + `+-]*(?:\d+\. )?)` +
	`(?i:(HOLD ?(?:\(refresh[^)]{0,12}\)|refresh\w*)|(?:LANDING|HOLD)(?: (?:RELEASED|WITHDRAWN|EXPIRED|\(run id\)))?|LANDED|QUEUED-HOLD))` +
	`[*_` + "`" + `]*[\s\p{Zs}]*(.*)`)

// IsMeantAsRefresh reports whether some text starts with HOLD (refresh), however that is spelled.
func IsMeantAsRefresh(text string) bool {
	rest, isHold := strings.CutPrefix(Fold(text[:min(len(text), len(HoldRefresh))]), "hold")
	return isHold && strings.HasPrefix(strings.TrimLeft(rest, " ("), "refresh")
}

// NearMiss says why a line that was meant as a landing or a freeze does not count as one. It is empty for one that counts.
func (e Entry) NearMiss(text string) string {
	pr, counts := ToolkitCounts(text, e)
	switch {
	case e.Lane == "":
		return "it has no `lane <name>`"
	case counts || e.Kind != Landing && e.Kind != Landed:
		return ""
	case pr == "":
		return "it has no `PR #<number>`, which the toolkit needs"
	case strings.HasPrefix(trim(text[len(e.Kind):]), "-"):
		return "a hyphen stands where the toolkit needs an em dash (—)"
	}
	return "the toolkit needs exactly one plain space on each side of the dash"
}

// NoteNearMiss is NearMiss for a line that ParseEntry has not taken.
func NoteNearMiss(text string) string {
	// Nearly every note fails this, and is spared the pattern.
	const longestLead = 40
	head := Fold(text[:min(len(text), longestLead)])
	if !strings.Contains(head, "hold") && !strings.Contains(head, "land") {
		return ""
	}
	match := attempt().FindStringSubmatch(text)
	if match == nil || MentionedLane(text) == "" {
		return ""
	}
	lead, kind, rest := match[1], match[2], match[3]
	separator, _, _ := strings.Cut(rest, "lane ")
	hasDash := startsWithAny(rest, "—", "–", "- ", "--", "-lane", "−", "―", "‒", "? ") || startsWithAny(rest, mangledDashes...)
	laneFollows := !strings.ContainsFunc(separator, func(r rune) bool { return r < 0x80 && isNameByte(byte(r)) && r != '-' })
	inCapitals := slices.Contains(Kinds, kind)
	// "Landing lane a was slow" and "LANDING is slow for lane a" are prose.
	meant := inCapitals && (hasDash || laneFollows) || hasDash && laneFollows
	switch {
	case !meant:
		return ""
	case hasMangledDash(text):
		return windows1252
	case strings.Contains(lead, "|"):
		return "a Markdown formatter has wrapped it into the table; take it out of its cell, and keep the formatter off this file"
	case lead != "":
		return "it must start its line, with no blank, bullet or other markup before it"
	case !inCapitals && IsMeantAsRefresh(kind):
		return "it must start with exactly `" + HoldRefresh + "`"
	case !inCapitals:
		return "its first word must be in capitals"
	case strings.HasPrefix(rest, "–"):
		return "an en dash (–) stands where the em dash (—) belongs"
	}
	return "its first word must be followed by an em dash (—), with one plain space on each side"
}

// StartOfGluedLine returns the first word of a second line that is stuck to the end of this one,
// as happens when a file lacks its final newline. A line that is only quoted has a space or a quote before it.
func StartOfGluedLine(text string) string {
	const marker = dash + "lane "
	for from := 0; ; {
		at := indexSpaced(text[from:], marker)
		if at < 0 {
			return rowRunTogether(text)
		}
		before := text[:from+at]
		from += at + len(marker)
		if !strings.Contains(before, "Z") && span(before, isUpper) == before {
			continue // the line's own verb
		}
		word := longestSuffix(before)
		lead := strings.TrimSuffix(before, word)
		if word == "" || strings.Trim(lead, "#*_ \t") == "" {
			continue
		}
		last := lead[len(lead)-1]
		// After a capital it is part of a longer verb, unless a stamp ends there.
		partOfVerb := last == '-' || isUpper(last) && last != 'Z' && !strings.Contains(lead, " ")
		if !partOfVerb && !strings.ContainsRune(" \t\r\"'`([*_", rune(last)) && !strings.HasSuffix(lead, "“") {
			return word
		}
	}
}

func longestSuffix(text string) (longest string) {
	for _, words := range [][]string{Verbs, Kinds} {
		for _, word := range words {
			if len(word) > len(longest) && strings.HasSuffix(text, word) {
				longest = word
			}
		}
	}
	return longest
}

func rowRunTogether(text string) string {
	if !strings.HasSuffix(text, "|") {
		return ""
	}
	at := strings.LastIndex(text, "| `")
	for at > 0 && isBlank(text[at-1]) {
		at = strings.LastIndex(text[:at], "| `")
	}
	if at > 0 && stateCell(text[at:]) != nil {
		return "the row of " + RowLane(text[at:])
	}
	return ""
}
