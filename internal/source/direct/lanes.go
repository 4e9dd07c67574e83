package direct

import (
	"context"
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
	"lanes-index/internal/source/derive"
)

// Directories returns a map with one entry, which looks up this register's lanes by their present or old names.
func (r *Rows) Directories(context.Context) (ident.Directories, error) {
	err := r.loadRowsAndAliases()
	return ident.Directories{r.source: r.directory}, err
}

// Roster returns the rows that a sync would write to the SQL tables source_files, lanes and lane_aliases.
func (r *Rows) Roster(context.Context) (record.Set, error) {
	if err := r.loadRowsAndAliases(); err != nil {
		return record.Set{}, err
	}
	lanes, _ := r.roster.LaneRecords(r.tree.Logs)
	return record.Set{
		Lanes: record.WithSource(r.source, lanes), LaneAliases: record.WithSource(r.source, r.roster.AliasRecords()),
		SourceFiles: record.WithSource(r.source, lists.Map(r.tree.Files(), (*source.File).Record)),
	}, nil
}

// RowsOf returns the rows that a sync would write for one lane to the SQL table lanes. There are several if LANES.md
// and the archive list the lane more than once.
func (r *Rows) RowsOf(ctx context.Context, lane ident.Lane) ([]record.Lane, error) {
	roster, err := r.Roster(ctx)
	return slices.DeleteFunc(roster.Lanes, func(row record.Lane) bool { return *row.Lane != lane.Name }), err
}

// LaneStates returns the state of every lane.
func (r *Rows) LaneStates(context.Context) ([]record.LaneState, error) {
	_, lanesFile, err := r.summarizeLogsAndLanesFile()
	if err != nil {
		return nil, err
	}
	lanes, _ := r.roster.LaneRecords(r.tree.Logs)
	states := derive.LaneStates(r.directory.All(), rules.Names{Lanes: r.directory, Repos: r.repoAliases}, lanes, r.tree.Logs, lanesFile.progress)
	return record.WithSource(r.source, states), nil
}

// EndedLanes returns the lanes that are ended, retired or archived.
func (r *Rows) EndedLanes(ctx context.Context) (ended []loader.LaneName, _ error) {
	states, err := r.LaneStates(ctx)
	for _, state := range states {
		if state.Closed != 0 {
			ended = append(ended, loader.LaneName{Source: r.source, Lane: state.Lane})
		}
	}
	return ended, err
}

// Sessions returns the sessions whose ids start with prefix.
func (r *Rows) Sessions(_ context.Context, prefix string) ([]record.LaneSession, error) {
	logs, lanesFile, err := r.summarizeLogsAndLanesFile()
	if err != nil {
		return nil, err
	}
	all := append(summaryRowsWhere(lanesFile, func(rows *record.Set) []record.LaneSession { return rows.LaneSessions }, nil), logs.sessions...)
	return record.WithSource(r.source, lists.Where(all, func(row record.LaneSession) bool { return strings.HasPrefix(row.Session, prefix) })), nil
}
