package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Problem is something in the register that the toolkit will misread or pass over. Other programs rely on its JSON
// fields.
type Problem struct {
	File    string `json:"file"`
	Ordinal int64  `json:"ordinal"`
	Kind    string `json:"kind"`
	Problem string `json:"problem"`
}

// LaneRowAndNameProblems returns what is wrong with the rows of the lanes table, the logs' file names and the lane
// aliases.
func LaneRowAndNameProblems(roster record.Set) []Problem {
	return slices.Concat(laneRowProblems(roster.Lanes), logNameProblems(roster.SourceFiles), aliasProblems(roster.LaneAliases))
}

func laneRowProblems(lanes []record.Lane) (problems []Problem) {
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
			continue // The archive may repeat a name, since a name can be retired more than once.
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

func logNameProblems(files []record.SourceFile) (problems []Problem) {
	firstLog := map[string]string{}
	for _, file := range slices.SortedFunc(slices.Values(files), func(a, b record.SourceFile) int { return cmp.Compare(a.RecordID, b.RecordID) }) {
		if file.Lane == nil {
			continue
		}
		if !register.IsLaneName(*file.Lane) {
			problems = append(problems, Problem{file.Path(), 1, "bad-log-name",
				"this file is read as a lane's log, but no lane can have its name; remove it, or call it <lane>.md, with letters, digits and ._- only"})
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
	renames := RenamesOf(aliases)
	destinations := renames.Follow(func(string) bool { return false })
	reported := map[string]bool{}
	// Go through the aliases from the last line, so that a cycle is reported once, at the line that closed it.
	for _, alias := range slices.Backward(inOrdinalOrder(aliases)) {
		old, ordinal, raw := record.Value(alias.OldName), record.Value(alias.Ordinal), record.Value(alias.Raw)
		if (old == "") != (alias.NewName == nil) && !register.LooksUTF16(raw) {
			problems = append(problems, Problem{register.AliasesPath, ordinal, "bad-alias",
				"this alias is ignored: it needs an old and a new name with a tab between them"})
		} else if strings.HasPrefix(old, `"`) {
			problems = append(problems, Problem{register.AliasesPath, ordinal, "bad-alias",
				"this alias matches no lane: its names are in quotes, as a spreadsheet saves them; remove the quotes"})
		}
		key := register.Fold(old)
		if alias.NewName == nil || key == "" || destinations[key].Cycle != key {
			continue
		}
		var chain []string
		for name := old; !reported[register.Fold(name)]; name = renames[register.Fold(name)] {
			reported[register.Fold(name)] = true
			chain = append(chain, name)
		}
		if len(chain) > 0 {
			problems = append(problems, Problem{register.AliasesPath, ordinal, "alias-cycle",
				"alias cycle: " + strings.Join(append(chain, old), " → ") + "; remove the line that no longer holds"})
		}
	}
	return problems
}
