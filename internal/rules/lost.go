package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// IntendedLine is what a line that does not count was most likely meant to say. A part that it lacks is empty.
type IntendedLine struct {
	// Entry has its verb as Kind, and its repository as it is written.
	register.Entry
	// Object is the first that a log's line names.
	Object Object
	// Subject is what a later line must be about in order to make it good. It is empty if the line names nothing.
	Subject string
}

// IntendedBy reads a line leniently. Of two that ran together in LANES.md, it is the second that was lost.
func IntendedBy(path, text string, repos Aliases) IntendedLine {
	inLog := path != register.RegisterPath
	if second := register.StartOfGluedLine(text); second != "" && !inLog {
		text = text[max(strings.LastIndex(text, second+" — lane "), 0):]
	}
	m := IntendedLine{Entry: register.EntryOfKind(leadingVerb(text), text)}
	var named Object
	if objects := ObjectsAmong(text, repos); len(objects) > 0 {
		named = objects[0]
	}
	aboutFreeze := slices.Contains(register.Kinds, m.Kind) && !register.IsAboutLanding(m.Kind)
	switch {
	case aboutFreeze:
		m.Repo = FrozenRepo(m.Entry, text, repos)
		m.Subject = FrozenMain(repos.Key(m.Repo))
	case inLog && named.Key != "":
		m.Object, m.Subject = named, named.Key
	case m.PR != "" && (!inLog || strings.Contains(text, "PR #")):
		m.Repo, m.Subject = cmp.Or(m.Repo, named.Repo), numbered(m.PR)
	default:
		m.Subject = repos.Key(m.Repo)
	}
	return m
}

// leadingVerb finds the toolkit's verb or kind that starts a line, past any markup and in any case.
func leadingVerb(text string) (longest string) {
	const longestVerb = 20
	text = strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	if register.IsMeantAsRefresh(text) {
		return register.HoldRefresh
	}
	head := register.Fold(text[:min(len(text), longestVerb)])
	for _, verb := range slices.Concat(register.Verbs, register.Kinds) {
		if len(verb) > len(longest) && strings.HasPrefix(head, register.Fold(verb)) {
			longest = verb
		}
	}
	return longest
}

// FrozenMain is the subject of a freeze line.
func FrozenMain(repo string) string {
	if repo == "" {
		return ""
	}
	return repo + " main"
}

// numbered is the subject of a landing line.
func numbered(pr string) string {
	if pr == "" {
		return ""
	}
	return "#" + trimZeros(pr)
}

// IsMereWord reports whether a log line's object names nothing, as the for of "CLAIMED — …, for #41".
// So does a repository or a label whose number was set apart, as in "acme/mint #41".
func IsMereWord(object, payload string) bool {
	if strings.ContainsAny(object, "0123456789#") {
		return false
	}
	first, rest, _ := strings.Cut(payload, " ")
	second, _, _ := strings.Cut(rest, " ")
	isNumber := func(word string) bool { return register.IsDigits(strings.Trim(word, "#,.")) }
	return !strings.ContainsAny(object, "/:") || (isNumber(first) || isNumber(second)) && !register.IsObject(object) && !strings.HasPrefix(object, register.LanePrefix)
}

// wordSubject is that of a hold on a mere word: the word in quotes, which no other subject has, and the first few numbers that follow it.
func wordSubject(line register.LogFields) string {
	const most, longest = 8, 20
	numbers := strings.FieldsFunc(line.Payload+" "+line.FreeText, func(r rune) bool { return r < '0' || r > '9' })
	numbers = lists.Where(numbers, func(digits string) bool { return len(digits) <= longest })
	return strings.Join(append([]string{quotedWord(line.Object)}, lists.First(lists.Distinct(numbers, numbered), most)...), " ")
}

func quotedWord(word string) string { return `"` + word + `"` }

// Subjects lists what a row of lost_lines is about. A later line on any one of them makes it good.
func Subjects(row record.LostLine) []string {
	if strings.HasPrefix(row.Subject, `"`) {
		return strings.Split(row.Subject, " ")
	}
	return []string{row.Subject}
}

type laneAndSubject struct{ lane, subject string }

// lostLines has the lines of a file that wait to be made good, under each of their subjects.
type lostLines map[laneAndSubject][]*waitingLine

type waitingLine struct {
	record.LostLine
	settled bool
}

func resumeLost(rows []record.LostLine) lostLines {
	lost := lostLines{}
	for _, row := range rows {
		lost.put(row)
	}
	return lost
}

func (l lostLines) put(row record.LostLine) {
	line := &waitingLine{LostLine: row}
	for _, subject := range Subjects(row) {
		key := laneAndSubject{row.Lane, subject}
		l[key] = append(l[key], line)
	}
}

func (l lostLines) add(path string, ordinal int64, lane, subject string) {
	if subject != "" {
		l.put(record.LostLine{RecordID: record.LineID(path, ordinal), File: path, Ordinal: ordinal, Lane: lane, Subject: subject})
	}
}

// makeGood takes a readable line of a lane. A lost line that names no lane is made good by any.
func (l lostLines) makeGood(lane string, subjects ...string) {
	for _, subject := range subjects {
		for _, key := range [...]laneAndSubject{{lane, subject}, {"", subject}} {
			for _, line := range l[key] {
				line.settled = true
			}
			delete(l, key)
		}
	}
}

func (l lostLines) finish(out *record.Set) {
	for _, lines := range l {
		for _, line := range lines {
			if !line.settled {
				line.settled, out.LostLines = true, append(out.LostLines, line.LostLine)
			}
		}
	}
}
