package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// These are the kinds of problem that other packages look for by name.
const (
	Unreadable     = "unreadable"
	NearMiss       = "near-miss"
	RunTogether    = "run-together"
	BadStamp       = "bad-stamp"
	ForeignRelease = "foreign-release"
	BadObject      = "bad-object"
	NoTable        = "no-table"
	UTF16          = "utf-16"
	// CREndings means that a file's lines end in a lone CR, and so are read as one line. The kind "cr", which covers
	// any CR inside a line, is reported as well.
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

func badStampProblem(path string, line register.Line, stamp string) record.RegisterProblem {
	return lineProblem(path, line, BadStamp, "the stamp "+stamp+" is not in the calendar, so the line has no age and never goes stale; correct it")
}

// ReportRunTogether adds a problem to out if a second line is stuck to the end of the given line.
func ReportRunTogether(path string, line register.Line, out *record.Set) {
	if second := register.StartOfGluedLine(line.Clean()); second != "" {
		out.RegisterProblems = append(out.RegisterProblems, lineProblem(path, line, RunTogether, fmt.Sprintf(
			"two lines have run together, because the first had no final newline, so %s is lost and the first is misread; break the line before it", second)))
	}
}

// IsFlawlessLaneRow reports whether a row of the lanes table has no flaw, in which case editing the row can affect only
// its own lane.
func IsFlawlessLaneRow(raw string) bool {
	return register.IsText(raw) && raw[0] == '|' && !strings.Contains(raw, "\r") &&
		register.WhyNoteIsNotCounted(raw) == "" && register.StartOfGluedLine(raw) == ""
}

// FileFlaws maps each kind of flaw that affects a whole file to the message that describes it.
var FileFlaws = map[string]string{
	"bom":       "a BOM starts the file: the toolkit keeps it as part of the first field; save the file as UTF-8 without a BOM",
	UTF16:       "the file is not UTF-8: it looks like UTF-16, so nothing in it can be read; save it as UTF-8",
	"not-utf-8": "the file is not UTF-8, as when it is saved as Windows-1252, so its dashes and arrows are not the toolkit's; save it as UTF-8",
	"crlf":      "CRLF line endings: the toolkit keeps the CR as part of the last field; save the file with LF endings",
	"cr":        "a CR inside a line, as in a file with old Mac line endings: only LF ends a line, so what follows is lost in the line or comment before it; save the file with LF endings",
	CREndings:   "its lines end in a lone CR, and only LF ends a line, so they are read as one; save the file with LF endings",
	"conflict":  "a merge-conflict marker was committed; finish the merge",
}

// Flaws returns a problem for each way in which a file was badly saved, at the first line that shows it. The text must
// not have been through register.Sanitize, and its first line has the number first. isText must be the result of
// register.IsText(text). The kinds of flaw in reported were found in earlier lines, and are not returned again.
func Flaws(path, text string, isText bool, first int64, reported []string) []record.RegisterProblem {
	var problems []record.RegisterProblem
	lineAt := func(offset int) register.Line {
		start := strings.LastIndex(text[:offset], "\n") + 1
		raw, _, _ := strings.Cut(text[start:], "\n")
		return register.Line{Ordinal: first + int64(strings.Count(text[:start], "\n")), Raw: register.Sanitize(raw)}
	}
	report := func(offset int, kind string) {
		if offset >= 0 && !slices.Contains(reported, kind) {
			line := lineAt(offset)
			line.Raw = "" // The flaw belongs to the file, and this one line may be as long as the whole file.
			problems = append(problems, lineProblem(path, line, kind, FileFlaws[kind]))
		}
	}
	if first == 1 && strings.HasPrefix(text, register.BOM) {
		report(0, "bom")
	}
	if slices.Contains(reported, UTF16) {
		return problems
	}
	if !isText && !slices.Contains(reported, "not-utf-8") {
		offset := firstBadByte(text)
		if line := lineAt(offset); line.Ordinal == 1 && register.LooksUTF16(line.Raw) {
			report(offset, UTF16)
			return problems
		}
		report(offset, "not-utf-8")
	}
	atEnd, inside := firstCRs(text)
	// If the file ends in a CR and that line has other CRs, the file has lone CRs for line endings, and not CRLF.
	if atEnd >= 0 && (atEnd < len(text)-1 || strings.Count(lineAt(atEnd).Raw, "\r") == 1) {
		report(atEnd, "crlf")
	}
	report(inside, "cr")
	if inside >= 0 {
		report(firstCREnding(text, inside), CREndings)
	}
	// In a log, a conflict marker is already reported as an unreadable line.
	if !strings.HasPrefix(path, register.LogDir) {
		report(firstConflict(text), "conflict")
	}
	return problems
}

// firstBadByte returns the offset of the first NUL or invalid UTF-8 in text, or -1.
func firstBadByte(text string) int {
	for offset, r := range text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(text[offset:], "\uFFFD") {
			return offset
		}
	}
	return -1
}

// firstCRs returns the offsets of the first CR that ends a line and of the first CR inside a line. Each is -1 if there
// is no such CR.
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

// firstCREnding returns the offset of the first CR, at or after from, that is followed by something like a new line of
// the register, or -1. That tells a CR line ending from a stray CR among a line's words.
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

// firstConflict returns the offset of the first line that opens a merge conflict, or -1.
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

// RepoAliasProblems returns the flaws of a repos.tsv, and a problem for each line that gives no alias or an unusable
// alias.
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
