package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// The kinds of problem that other answers look for.
const (
	Unreadable     = "unreadable"
	NearMiss       = "near-miss"
	RunTogether    = "run-together"
	BadStamp       = "bad-stamp"
	ForeignRelease = "foreign-release"
	BadObject      = "bad-object"
	NoTable        = "no-table"
	UTF16          = "utf-16"
	// CREndings goes with a flaw of the kind cr, where that hides whole lines.
	CREndings = "cr-endings"
)

// MakesIllegible reports whether a problem means that the lines of its file cannot be told apart.
func MakesIllegible(problem record.RegisterProblem) bool {
	return problem.Kind == UTF16 || problem.Kind == CREndings || problem.Kind == NoTable && problem.Raw != ""
}

func lineProblem(path string, line register.Line, kind, problem string) record.RegisterProblem {
	return record.RegisterProblem{
		RecordID: record.LineID(path, line.Ordinal) + ":" + kind, File: path, Ordinal: line.Ordinal, Kind: kind, Problem: problem, Raw: line.Raw,
	}
}

func badStamp(path string, line register.Line, stamp string) record.RegisterProblem {
	return lineProblem(path, line, BadStamp, "the stamp "+stamp+" is not in the calendar, so the line has no age and never goes stale; correct it")
}

// ReportRunTogether adds a problem if a second line is stuck to this one.
func ReportRunTogether(path string, line register.Line, out *record.Set) {
	if second := register.StartOfGluedLine(line.Clean()); second != "" {
		out.RegisterProblems = append(out.RegisterProblems, lineProblem(path, line, RunTogether, fmt.Sprintf(
			"two lines have run together, because the first had no final newline, so %s is lost and the first is misread; break the line before it", second)))
	}
}

// PlainRow reports whether a row has no flaw, so that editing it can change nothing but its lane.
func PlainRow(raw string) bool {
	return register.IsText(raw) && raw[0] == '|' && !strings.Contains(raw, "\r") &&
		register.NoteNearMiss(raw) == "" && register.StartOfGluedLine(raw) == ""
}

// FileFlaws has the words for each kind of flaw that is a whole file's.
var FileFlaws = map[string]string{
	"bom":       "a BOM starts the file: the toolkit keeps it as part of the first field; save the file as UTF-8 without a BOM",
	UTF16:       "the file is not UTF-8: it looks like UTF-16, so nothing in it can be read; save it as UTF-8",
	"not-utf-8": "the file is not UTF-8, as when it is saved as Windows-1252, so its dashes and arrows are not the toolkit's; save it as UTF-8",
	"crlf":      "CRLF line endings: the toolkit keeps the CR as part of the last field; save the file with LF endings",
	"cr":        "a CR inside a line, as in a file with old Mac line endings: only LF ends a line, so what follows is lost in the line or comment before it; save the file with LF endings",
	CREndings:   "its lines end in a lone CR, and only LF ends a line, so they are read as one; save the file with LF endings",
	"conflict":  "a merge-conflict marker was committed; finish the merge",
}

// Flaws reports each way in which a file was badly saved, once, at the first line that shows it.
// The text is unsanitized and starts at line first, and isText is what register.IsText says of it.
// What was reported of earlier lines is not reported again.
func Flaws(path, text string, isText bool, first int64, reported []string) []record.RegisterProblem {
	var problems []record.RegisterProblem
	lineAt := func(offset int) register.Line {
		start := strings.LastIndex(text[:offset], "\n") + 1
		raw, _, _ := strings.Cut(text[start:], "\n")
		return register.Line{Ordinal: first + int64(strings.Count(text[:start], "\n")), Raw: register.Sanitize(raw)}
	}
	found := func(offset int, kind string) {
		if offset >= 0 && !slices.Contains(reported, kind) {
			line := lineAt(offset)
			line.Raw = "" // it is the file's flaw, and the line may be the whole file
			problems = append(problems, lineProblem(path, line, kind, FileFlaws[kind]))
		}
	}
	if first == 1 && strings.HasPrefix(text, register.BOM) {
		found(0, "bom")
	}
	if slices.Contains(reported, UTF16) {
		return problems
	}
	if !isText && !slices.Contains(reported, "not-utf-8") {
		offset := firstBadByte(text)
		if line := lineAt(offset); line.Ordinal == 1 && register.LooksUTF16(line.Raw) {
			found(offset, UTF16)
			return problems
		}
		found(offset, "not-utf-8")
	}
	atEnd, inside := firstCRs(text)
	if atEnd >= 0 && (atEnd < len(text)-1 || strings.Count(lineAt(atEnd).Raw, "\r") == 1) { // or it is the last of several lone ones
		found(atEnd, "crlf")
	}
	found(inside, "cr")
	if inside >= 0 {
		found(firstCREnding(text, inside), CREndings)
	}
	if !strings.HasPrefix(path, register.LogDir) { // there it is an unreadable line
		found(firstConflict(text), "conflict")
	}
	return problems
}

func firstBadByte(text string) int {
	for offset, r := range text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(text[offset:], "\uFFFD") {
			return offset
		}
	}
	return -1
}

// firstCRs finds the first CR that ends a line, and the first that does not.
func firstCRs(text string) (atEnd, inside int) {
	atEnd, inside = -1, -1
	for from := 0; atEnd < 0 || inside < 0; {
		at := strings.IndexByte(text[from:], '\r')
		if at < 0 {
			break
		}
		from += at + 1
		endsLine := from == len(text) || text[from] == '\n'
		if endsLine && atEnd < 0 {
			atEnd = from - 1
		} else if !endsLine && inside < 0 {
			inside = from - 1
		}
	}
	return atEnd, inside
}

// firstCREnding finds a lone CR that is followed by something like a line, and so is no stray one in a line's words.
func firstCREnding(text string, from int) int {
	for {
		at := strings.IndexByte(text[from:], '\r')
		if at < 0 {
			return -1
		}
		from += at + 1
		next := text[from:]
		if end := strings.IndexAny(next, "\r\n"); end >= 0 {
			next = next[:end]
		}
		if strings.HasPrefix(next, "|") || strings.HasPrefix(next, "# ") || strings.Contains(next, " lane ") || strings.Contains(next, "\t") {
			return from - 1
		}
	}
}

func firstConflict(text string) int {
	offset := 0
	for line := range strings.Lines(text) {
		if line[0] == '<' && register.IsConflictMarker(strings.TrimRight(line, "\r\n")) {
			return offset
		}
		offset += len(line)
	}
	return -1
}

// RepoAliasProblems reports the lines of a repos.tsv that give no alias, or one that nothing can match.
func RepoAliasProblems(path, text string) []record.RegisterProblem {
	problems := Flaws(path, text, register.IsText(text), 1, nil)
	for line := range register.Lines(text, 1) {
		alias := register.ParseAlias(line.Clean())
		switch {
		case register.LooksUTF16(line.Raw):
		case (alias.Old == "") != (alias.New == ""):
			problems = append(problems, lineProblem(path, line, "bad-alias", "this alias is ignored: it needs a name and owner/repo with a tab between them"))
		case strings.ContainsAny(alias.Old+alias.New, `"'`):
			problems = append(problems, lineProblem(path, line, "bad-alias",
				"this alias matches no repository: its names are in quotes, as a spreadsheet saves them; remove the quotes"))
		case alias.New != "" && !register.IsRepo(alias.New):
			problems = append(problems, lineProblem(path, line, "bad-alias",
				"this alias leads to no repository: its right side is not owner/repo; put the alias first, and the repository after the tab"))
		}
	}
	return problems
}
