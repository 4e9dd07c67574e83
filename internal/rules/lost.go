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

// IntendedLine is what a line that does not count was most likely meant to say. A part that the line lacks is empty.
type IntendedLine struct {
	// Entry holds the line's fields. Its Kind may be a log verb, and its Repo is as the line wrote it.
	register.Entry
	// Object is the first object that the line names. It is set only for a line of a log.
	Object Object
	// Subject is what this line is about: an object's key, a repository, "<repo> main" or "#<number>". A later readable
	// line about the same subject replaces this one. It is empty if this line names nothing.
	Subject string
}

// IntendedBy guesses what a line that does not count was meant to say. If two lines ran together in LANES.md, it reads
// the second, since that is the line that was lost.
func IntendedBy(path, text string, repos Aliases) IntendedLine {
	inLog := path != register.RegisterPath
	if second := register.StartOfGluedLine(text); second != "" && !inLog {
		text = text[max(strings.LastIndex(text, second+" — lane "), 0):]
	}
	intended := IntendedLine{Entry: register.EntryOfKind(leadingVerb(text), text)}
	var firstObject Object
	if objects := ObjectsAmong(text, repos); len(objects) > 0 {
		firstObject = objects[0]
	}
	aboutFreeze := slices.Contains(register.Kinds, intended.Kind) && !register.IsAboutLanding(intended.Kind)
	switch {
	case aboutFreeze:
		intended.Repo = FrozenRepo(intended.Entry, text, repos)
		intended.Subject = FreezeSubject(repos.Key(intended.Repo))
	case inLog && firstObject.Key != "":
		intended.Object, intended.Subject = firstObject, firstObject.Key
	case intended.PR != "" && (!inLog || strings.Contains(text, "PR #")):
		intended.Repo, intended.Subject = cmp.Or(intended.Repo, firstObject.Repo), prSubject(intended.PR)
	default:
		intended.Subject = repos.Key(intended.Repo)
	}
	return intended
}

// leadingVerb returns the log verb or line kind with which text starts, ignoring markup and case. It returns the empty
// string if there is none.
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

// FreezeSubject returns the Subject of a lost freeze line, which is "<repo> main". It is empty if repo is empty.
func FreezeSubject(repo string) string {
	if repo == "" {
		return ""
	}
	return repo + " main"
}

// prSubject returns the Subject of a lost landing line, which is "#<number>". It is empty if pr is empty.
func prSubject(pr string) string {
	if pr == "" {
		return ""
	}
	return "#" + trimZeros(pr)
}

// IsMereWord reports whether the word that the toolkit takes for a log line's object names nothing, like "for" in
// "CLAIMED — …, for #41". It is also true if a space parts a name from its number, as in "acme/mint #41".
func IsMereWord(object, payload string) bool {
	if strings.ContainsAny(object, "0123456789#") {
		return false
	}
	first, rest, _ := strings.Cut(payload, " ")
	second, _, _ := strings.Cut(rest, " ")
	isNumber := func(word string) bool { return register.IsDigits(strings.Trim(word, "#,.")) }
	return !strings.ContainsAny(object, "/:") || (isNumber(first) || isNumber(second)) && !register.IsObject(object) && !strings.HasPrefix(object, register.LanePrefix)
}

// mereWordSubject returns the LostLine.Subject for a line that holds a mere word. That is the word in quotes, followed
// by the first eight different numbers in the rest of the line. For example, `CLAIMED — …, for #41 and 42` gives `"for"
// #41 #42`. The opening quote mark lets LostLineSubjects tell this form from the others.
func mereWordSubject(line register.LogFields) string {
	const maxNumbers, maxDigits = 8, 20
	numbers := strings.FieldsFunc(line.Payload+" "+line.FreeText, func(r rune) bool { return r < '0' || r > '9' })
	numbers = lists.Where(numbers, func(digits string) bool { return len(digits) <= maxDigits })
	return strings.Join(append([]string{quotedWord(line.Object)}, lists.First(lists.Distinct(numbers, prSubject), maxNumbers)...), " ")
}

func quotedWord(word string) string { return `"` + word + `"` }

// LostLineSubjects returns everything that a lost line is about. Only a hold on a mere word has several subjects. A
// later readable line about any one of them replaces the lost line.
func LostLineSubjects(row record.LostLine) []string {
	if strings.HasPrefix(row.Subject, `"`) {
		return strings.Split(row.Subject, " ")
	}
	return []string{row.Subject}
}

type laneAndSubject struct{ lane, subject string }

// lostLines holds the lost lines that no later line has replaced yet. A line is listed under its lane and each of its
// subjects.
type lostLines map[laneAndSubject][]*trackedLostLine

// trackedLostLine is a lost line that several keys of lostLines may share.
type trackedLostLine struct {
	record.LostLine
	// settled is true once a later line has replaced this one, or finish has added this one to the output.
	settled bool
}

func resumeLostLines(rows []record.LostLine) lostLines {
	lost := lostLines{}
	for _, row := range rows {
		lost.put(row)
	}
	return lost
}

func (l lostLines) put(row record.LostLine) {
	line := &trackedLostLine{LostLine: row}
	for _, subject := range LostLineSubjects(row) {
		key := laneAndSubject{row.Lane, subject}
		l[key] = append(l[key], line)
	}
}

// add records a lost line. It skips a line with no subject, since no later line could ever replace that line.
func (l lostLines) add(path string, ordinal int64, lane, subject string) {
	if subject != "" {
		l.put(record.LostLine{RecordID: record.LineID(path, ordinal), File: path, Ordinal: ordinal, Lane: lane, Subject: subject})
	}
}

// dropReplaced drops a lane's lost lines about some subjects, because the lane has now written a readable line about
// them.
// It also drops the lost lines about those subjects that name no lane.
func (l lostLines) dropReplaced(lane string, subjects ...string) {
	for _, subject := range subjects {
		for _, key := range [...]laneAndSubject{{lane, subject}, {"", subject}} {
			for _, line := range l[key] {
				line.settled = true
			}
			delete(l, key)
		}
	}
}

// finish adds to out, once each, the lost lines that no later line has replaced.
func (l lostLines) finish(out *record.Set) {
	for _, lines := range l {
		for _, line := range lines {
			if !line.settled {
				line.settled, out.LostLines = true, append(out.LostLines, line.LostLine)
			}
		}
	}
}
