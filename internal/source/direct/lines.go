package direct

import (
	"context"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
	"lanes-index/internal/source/derive"
	"lanes-index/internal/textmatch"
)

// pickLines loads the logs, and parses the lines for which pick returns true.
func (r *Rows) pickLines(logs []*source.File, pick func(log *source.File, line register.Line) bool) ([]record.LogLine, error) {
	var lines []record.LogLine
	err := r.forEachLoadedGroup(source.ByLane(logs), func(group []*source.File) {
		for _, log := range group {
			lines = append(lines, derive.ParseLinesWhere(log, func(line register.Line) bool { return pick(log, line) })...)
		}
	})
	return record.WithSource(r.source, lines), err
}

// LogLines returns the log lines that pass a filter. An unreadable line of a wanted log always passes.
func (r *Rows) LogLines(_ context.Context, filter loader.LineFilter) ([]record.LogLine, error) {
	isWanted := lists.Set(filter.LogsOf(r.source))
	logs := lists.Where(r.tree.Logs, func(log *source.File) bool { return isWanted[log.Lane] })
	return r.pickLines(logs, func(log *source.File, line register.Line) bool {
		fields, why := line.Parse(log.Lane)
		return why != "" || filter.Pass(fields.Verb, fields.UTC)
	})
}

// UnreadableLines returns the log lines that fail the grammar.
func (r *Rows) UnreadableLines(context.Context) ([]record.LogLine, error) {
	summary, err := r.summarizeLogs()
	if err != nil {
		return nil, err
	}
	return r.pickLines(summary.logsWithUnreadable, func(log *source.File, line register.Line) bool {
		_, why := line.Parse(log.Lane)
		return why != ""
	})
}

// HandoffRequests returns every HANDOFF-REQUESTED line.
func (r *Rows) HandoffRequests(context.Context) ([]record.LogLine, error) {
	logs, _, err := r.summarizeLogsAndLanesFile()
	if err != nil {
		return nil, err
	}
	return record.WithSource(r.source, slices.Clone(logs.handoffRequests)), nil
}

// Problems returns the rows that a sync would write to register_problems.
func (r *Rows) Problems(context.Context) ([]record.RegisterProblem, error) {
	logs, lanesFile, err := r.summarizeLogsAndLanesFile()
	if err != nil {
		return nil, err
	}
	aliases, err := r.tree.ReadRepoAliases()
	problems := slices.Concat(logs.problems, summaryRowsWhere(lanesFile, problemsOf, nil), rules.RepoAliasProblems(register.ReposPath, aliases))
	for _, f := range r.tree.RowAndAliasFiles()[1:] {
		problems = append(problems, f.NewFlaws(nil)...)
	}
	return record.WithSource(r.source, problems), err
}

// RegisterProblems returns the problems of LANES.md alone, without reading any log.
func (r *Rows) RegisterProblems(context.Context) ([]record.RegisterProblem, error) {
	summary, err := r.summarizeRegister()
	if err != nil {
		return nil, err
	}
	return record.WithSource(r.source, summaryRowsWhere(summary, problemsOf, nil)), nil
}

// LostLines returns the lines that do not count, such as an unreadable CLAIMED, and that their lanes have not yet put
// right with a later line.
func (r *Rows) LostLines(context.Context) ([]record.LostLine, error) {
	logs, lanesFile, err := r.summarizeLogsAndLanesFile()
	if err != nil {
		return nil, err
	}
	return record.WithSource(r.source, slices.Concat(logs.lostLines, summaryRowsWhere(lanesFile, func(rows *record.Set) []record.LostLine { return rows.LostLines }, nil))), nil
}

// Search returns the lines of the logs, LANES.md and the archive that contain all the typed words. It looks only at the
// lines that an index would keep.
func (r *Rows) Search(_ context.Context, typed []string) (found []loader.TextLine, _ error) {
	if err := r.loadRowsAndAliases(); err != nil {
		return nil, err
	}
	words := textmatch.NewWords(typed)
	addIfMatches := func(path string, line register.Line) {
		if text := line.Clean(); words.AllIn(text) {
			found = append(found, loader.TextLine{Source: r.source, File: path, Ordinal: line.Ordinal, Text: text})
		}
	}
	for line := range r.tree.Register.NewLines() {
		if !line.Blank() {
			addIfMatches(register.RegisterPath, line)
		}
	}
	for _, line := range r.roster.Archived {
		addIfMatches(register.ArchivePath, line)
	}
	err := r.forEachLoadedGroup(source.ByLane(r.tree.Logs), func(group []*source.File) {
		for _, log := range group {
			for line := range log.NewLines() {
				if !line.IsBlankOrComment() {
					addIfMatches(log.Path, line)
				}
			}
		}
	})
	return found, err
}
