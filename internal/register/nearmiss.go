package register

import (
	"slices"
	"strings"
)

const windows1252Advice = "its em dash (—) was saved as, or passed through, Windows-1252; type the dash again, and save the file as UTF-8"

// mangledDashes lists what Windows-1252 makes of an em or en dash: a byte that is not UTF-8, or the start of a run of
// wrong characters.
var mangledDashes = []string{"\uFFFD", "â€", "Ã¢"}

func startsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// hasMangledDash reports whether the text before "lane " has one of mangledDashes and no real em dash.
func hasMangledDash(text string) bool {
	head, _, found := strings.Cut(text, "lane ")
	return found && !strings.Contains(head, "—") &&
		slices.ContainsFunc(mangledDashes, func(mangled string) bool { return strings.Contains(head, mangled) })
}

// nearMissPattern matches a line that may have been meant as a landing or a freeze. Its three groups are the markup
// before the kind, the kind in any case, and the rest of the line.
var nearMissPattern = lazyRegexp(`^([\s\p{Zs}|>*_` + "`" + `+-]*(?:\d+\. )?)` +
	`(?i:(HOLD ?(?:\(refresh[^)]{0,12}\)|refresh\w*)|(?:LANDING|HOLD)(?: (?:RELEASED|WITHDRAWN|EXPIRED|\(run id\)))?|LANDED|QUEUED-HOLD))` +
	`[*_` + "`" + `]*[\s\p{Zs}]*(.*)`)

// IsMeantAsRefresh reports whether text starts with "HOLD (refresh)" or a variant of it, such as "Hold refresh".
func IsMeantAsRefresh(text string) bool {
	rest, isHold := strings.CutPrefix(Fold(text[:min(len(text), len(HoldRefresh))]), "hold")
	return isHold && strings.HasPrefix(strings.TrimLeft(rest, " ("), "refresh")
}

// WhyNotCounted says why the entry's line does not count as a landing or a freeze. It returns the empty string if the
// line counts.
func (e Entry) WhyNotCounted(text string) string {
	pr, counts := ToolkitCounts(text, e)
	switch {
	case e.Lane == "":
		return "it has no `lane <name>`"
	case counts || e.Kind != Landing && e.Kind != Landed:
		return ""
	case pr == "":
		return "it has no `PR #<number>`, which the toolkit needs"
	case strings.HasPrefix(trimBlanks(text[len(e.Kind):]), "-"):
		return "a hyphen stands where the toolkit needs an em dash (—)"
	}
	return "the toolkit needs exactly one plain space on each side of the dash"
}

// WhyNoteIsNotCounted says why a line that ParseEntry rejected, but that was meant as a landing or a freeze, does not
// count.
// It returns the empty string for an ordinary note.
func WhyNoteIsNotCounted(text string) string {
	// Nearly every note lacks both "hold" and "land" near its start, so this cheap test usually avoids running the
	// regular expression.
	const longestLead = 40
	head := Fold(text[:min(len(text), longestLead)])
	if !strings.Contains(head, "hold") && !strings.Contains(head, "land") {
		return ""
	}
	match := nearMissPattern().FindStringSubmatch(text)
	if match == nil || MentionedLane(text) == "" {
		return ""
	}
	lead, kind, rest := match[1], match[2], match[3]
	separator, _, _ := strings.Cut(rest, "lane ")
	hasDash := startsWithAny(rest, "—", "–", "- ", "--", "-lane", "−", "―", "‒", "? ") || startsWithAny(rest, mangledDashes...)
	laneFollows := !strings.ContainsFunc(separator, func(r rune) bool { return r < 0x80 && isNameByte(byte(r)) && r != '-' })
	inCapitals := slices.Contains(Kinds, kind)
	// Prose such as "Landing lane a was slow" or "LANDING is slow for lane a" must not be reported.
	meant := inCapitals && (hasDash || laneFollows) || hasDash && laneFollows
	switch {
	case !meant:
		return ""
	case hasMangledDash(text):
		return windows1252Advice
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

// StartOfGluedLine detects a second line that is stuck to the end of text, as happens when a file lacks its final
// newline. It returns the second line's verb or kind, or "the row of <lane>" if that line is a row of the lanes table.
// It returns the empty string if there is no second line. A verb after a space or a quote mark is taken for a
// quotation.
func StartOfGluedLine(text string) string {
	const marker = spacedDash + "lane "
	for from := 0; ; {
		at := indexOfMarker(text[from:], marker)
		if at < 0 {
			return describeGluedRow(text)
		}
		before := text[:from+at]
		from += at + len(marker)
		if !strings.Contains(before, "Z") && prefixWhile(before, isUpper) == before {
			continue // This marker follows the first line's own verb.
		}
		word := trailingVerbOrKind(before)
		lead := strings.TrimSuffix(before, word)
		if word == "" || strings.Trim(lead, "#*_ \t") == "" {
			continue
		}
		last := lead[len(lead)-1]
		// A word that follows a capital letter is the tail of a longer verb, unless that capital is the Z of a stamp.
		partOfVerb := last == '-' || isUpper(last) && last != 'Z' && !strings.Contains(lead, " ")
		if !partOfVerb && !strings.ContainsRune(" \t\r\"'`([*_", rune(last)) && !strings.HasSuffix(lead, "“") {
			return word
		}
	}
}

// trailingVerbOrKind returns the longest log verb or line kind with which text ends, or the empty string.
func trailingVerbOrKind(text string) (longest string) {
	for _, words := range [][]string{Verbs, Kinds} {
		for _, word := range words {
			if len(word) > len(longest) && strings.HasSuffix(text, word) {
				longest = word
			}
		}
	}
	return longest
}

// describeGluedRow returns "the row of <lane>" if a whole table row is stuck to the end of text, and otherwise the
// empty string.
func describeGluedRow(text string) string {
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
