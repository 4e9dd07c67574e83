package query

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Problem is something in the register that the shell will misread or pass over.
type Problem struct {
	File    string `json:"file"`
	Ordinal int64  `json:"ordinal"`
	Kind    string `json:"kind"`
	Problem string `json:"problem"`
}

func sortProblems(problems []Problem) []Problem {
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Ordinal, b.Ordinal), cmp.Compare(a.Kind, b.Kind))
	})
	return problems
}

// Diagnosis is an unreadable log line with its likely cause, and the shell's reason.
type Diagnosis struct {
	File       string
	Ordinal    int64
	Cause, Why string
}

// Diagnoses explains each unreadable log line, in file order.
func (r Register) Diagnoses(ctx context.Context) (all []Diagnosis, _ error) {
	lines, err := r.unreadable(ctx)
	for _, line := range lines {
		text := register.Line{Ordinal: record.Value(line.Ordinal), Raw: record.Value(line.Raw)}
		all = append(all, Diagnosis{record.Value(line.File), text.Ordinal, register.Diagnose(text), record.Value(line.UnreadableWhy)})
	}
	slices.SortFunc(all, func(a, b Diagnosis) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Ordinal, b.Ordinal))
	})
	return all, err
}

// Check returns every problem, in file order.
func (r Register) Check(ctx context.Context) ([]Problem, error) {
	diagnoses, err := r.Diagnoses(ctx)
	if err != nil {
		return nil, err
	}
	var unreadable []Problem
	for _, d := range diagnoses {
		unreadable = append(unreadable, Problem{d.File, d.Ordinal, "unreadable", fmt.Sprintf("unreadable: %s (%s)", d.Cause, d.Why)})
	}
	lines, err := r.Records.TextLines(ctx)
	if err != nil {
		return nil, err
	}
	tables, err := r.Records.Tables(ctx, record.SourceFiles, record.Lanes, record.LaneAliases)
	for _, alias := range tables.LaneAliases {
		lines = append(lines, record.TextLine{File: new(register.AliasesPath), Ordinal: alias.Ordinal, Raw: alias.Raw})
	}
	return sortProblems(slices.Concat(
		unreadable, savingProblems(lines), rowProblems(tables.Lanes), twinLogs(tables.SourceFiles), aliasProblems(tables.LaneAliases),
	)), err
}

// savingProblems reports each way in which a file was badly saved once, at the first line that shows it.
func savingProblems(lines []record.TextLine) []Problem {
	type fileAndKind struct{ file, kind string }
	first := map[fileAndKind]Problem{}
	for _, textLine := range lines {
		path, line := record.Value(textLine.File), textOf(textLine)
		found := func(kind, problem string) {
			if earlier, ok := first[fileAndKind{path, kind}]; !ok || line.Ordinal < earlier.Ordinal {
				first[fileAndKind{path, kind}] = Problem{path, line.Ordinal, kind, problem}
			}
		}
		if strings.HasSuffix(line.Raw, "\r") {
			found("crlf", "CRLF line endings: the shell keeps the CR as part of the last field; save the file with LF endings")
		}
		if line.Ordinal == 1 && strings.HasPrefix(line.Raw, register.BOM) {
			found("bom", "a BOM starts the file: the shell keeps it as part of the first field; save the file as UTF-8 without a BOM")
		}
		if strings.Contains(line.Clean(), "\r") && !register.LooksUTF16(line.Raw) {
			found("cr", "a CR inside a line, as in a file with old Mac line endings: only LF ends a line; save the file with LF endings")
		}
		if strings.HasPrefix(path, register.LogDir) {
			continue // there, the next two make unreadable lines
		}
		if register.LooksUTF16(line.Raw) {
			found("utf-16", "the file looks like UTF-16, so nothing in it can be read; save it as UTF-8")
		}
		if strings.HasPrefix(line.Raw, "<") && register.IsConflictMarker(line.Clean()) {
			found("conflict", "a merge-conflict marker was committed; finish the merge")
		}
	}
	return slices.Collect(maps.Values(first))
}

func rowProblems(lanes []record.Lane) (problems []Problem) {
	firstRow := map[string]int64{}
	for _, lane := range slices.SortedFunc(slices.Values(lanes), func(a, b record.Lane) int {
		return cmp.Compare(record.Value(a.RowOrdinal), record.Value(b.RowOrdinal))
	}) {
		name, path, ordinal := record.Value(lane.Lane), record.Value(lane.RowFile), record.Value(lane.RowOrdinal)
		if path != "" && lane.StatePhrase == nil {
			problems = append(problems, Problem{path, ordinal, "unsplittable-row", fmt.Sprintf(
				"unsplittable row: %s's does not split into seven cells, so its state is unknown; look for a stray or missing \" | \"", name)})
		}
		if path != register.RegisterPath {
			continue // a name may be retired more than once
		}
		if earlier, repeated := firstRow[register.Fold(name)]; repeated {
			problems = append(problems, Problem{path, ordinal, "duplicate-row", fmt.Sprintf(
				"duplicate row: %s already has one at line %d; keep one", name, earlier)})
		} else {
			firstRow[register.Fold(name)] = ordinal
		}
	}
	return problems
}

func twinLogs(files []record.SourceFile) (problems []Problem) {
	firstLog := map[string]string{}
	for _, file := range slices.SortedFunc(slices.Values(files), func(a, b record.SourceFile) int { return cmp.Compare(a.RecordID, b.RecordID) }) {
		if file.Lane == nil {
			continue
		}
		if twin, ok := firstLog[register.Fold(*file.Lane)]; ok {
			problems = append(problems, Problem{file.Path(), 1, "twin-log", fmt.Sprintf(
				"this log and %s are one lane, whose name differs only by case or suffix; macOS can check out only one, so merge them", twin)})
		} else {
			firstLog[register.Fold(*file.Lane)] = file.Path()
		}
	}
	return problems
}

func aliasProblems(aliases []record.LaneAlias) (problems []Problem) {
	renames := renamesOf(aliases)
	reported := map[string]bool{}
	// From the end, so that a cycle is reported once, at the line that closed it.
	for _, alias := range slices.Backward(inOrdinalOrder(aliases)) {
		old, ordinal, raw := record.Value(alias.OldName), record.Value(alias.Ordinal), record.Value(alias.Raw)
		if (old == "") != (alias.NewName == nil) && !register.LooksUTF16(raw) {
			problems = append(problems, Problem{register.AliasesPath, ordinal, "bad-alias",
				"this alias is ignored: it needs an old and a new name with a tab between them"})
		} else if strings.HasPrefix(old, `"`) {
			problems = append(problems, Problem{register.AliasesPath, ordinal, "bad-alias",
				"this alias matches no lane: its names are in quotes, as a spreadsheet saves them; remove the quotes"})
		}
		chain, cyclic := renames.Chain(old)
		if !cyclic || alias.NewName == nil || reported[register.Fold(old)] || !sameName(renames[register.Fold(chain[len(chain)-1])], old) {
			continue
		}
		for _, name := range chain {
			reported[register.Fold(name)] = true
		}
		problems = append(problems, Problem{register.AliasesPath, ordinal, "alias-cycle",
			"alias cycle: " + strings.Join(append(chain, old), " → ") + "; remove the line that no longer holds"})
	}
	return problems
}
