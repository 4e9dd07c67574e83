package store

import (
	"context"
	"slices"

	"lanes-index/db"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// Directory loads the lanes' present and former names, without reading any of the lanes' lines.
func (r Records) Directory(ctx context.Context) (rules.Directory, error) {
	// The query's column part says where a name comes from: 0 is a row of the lanes table, 1 is an archived row, and 2
	// is a log's file name.
	const logPart = 2
	names, err := r.conn.LaneNames(ctx, r.source)
	if err != nil {
		return rules.Directory{}, r.explain(err)
	}
	var rows, logs []string
	for _, name := range names {
		if name.Part == logPart {
			logs = append(logs, record.Value(name.Lane))
		} else {
			rows = append(rows, record.Value(name.Lane))
		}
	}
	aliases, err := r.Tables(ctx, record.LaneAliases)
	return rules.NewDirectory(rows, logs, rules.RenamesOf(aliases.LaneAliases)), err
}

// Directories returns this register's Directory of lane names, in a map by source that has no other entry.
func (r Records) Directories(ctx context.Context) (ident.Directories, error) {
	directory, err := r.Directory(ctx)
	return ident.Directories{r.source: directory}, err
}

// Owners maps each lane to its owner, which says whether another program manages it. If a lane has several rows in the
// lanes table, the first counts.
func (r Records) Owners(ctx context.Context) (map[string]string, error) {
	rows, err := r.conn.LaneOwners(ctx, r.source)
	owners := make(map[string]string, len(rows))
	for _, row := range rows {
		owners[record.Value(row.Lane)] = record.Value(row.Owner)
	}
	return owners, r.explain(err)
}

// Roster loads what says which lanes the register has: its rows in the SQL tables source_files, lanes and lane_aliases.
func (r Records) Roster(ctx context.Context) (record.Set, error) {
	return r.Tables(ctx, record.SourceFiles, record.Lanes, record.LaneAliases)
}

// LaneStates loads the state of every lane.
func (r Records) LaneStates(ctx context.Context) ([]record.LaneState, error) {
	rows, err := r.Tables(ctx, record.LaneStates)
	return rows.LaneStates, err
}

// EndedLanes returns the lanes that are ended, retired or archived.
func (r Records) EndedLanes(ctx context.Context) ([]loader.LaneName, error) {
	lanes, err := r.conn.EndedLanes(ctx, r.source)
	return lists.Map(lanes, func(lane string) loader.LaneName { return loader.LaneName{Source: r.source, Lane: lane} }), r.explain(err)
}

// RowsOf loads one lane's rows of the lanes table. Rows from LANES.md come before rows from the archive.
func (r Records) RowsOf(ctx context.Context, lane ident.Lane) ([]record.Lane, error) {
	rows, err := r.conn.RowsOfLane(ctx, r.source, lane.Name)
	return rows, r.explain(err)
}

// Sessions loads the sessions whose ids start with a prefix.
func (r Records) Sessions(ctx context.Context, prefix string) ([]record.LaneSession, error) {
	sessions, err := r.conn.SessionsStartingWith(ctx, r.source, prefix)
	return sessions, r.explain(err)
}

// Lane loads one lane's rows in the SQL tables lanes and lane_states, and the row in source_files for the log at
// logPath.
func (r Records) Lane(ctx context.Context, name, logPath string) (rows record.Set, err error) {
	rows.Lanes, err = r.conn.RowsOfLane(ctx, r.source, name)
	if err == nil {
		rows.LaneStates, err = r.conn.StateOfLane(ctx, r.source, record.ID(name))
	}
	if err == nil {
		rows.SourceFiles, err = r.conn.SourceFileByID(ctx, r.source, record.ID(logPath))
	}
	return rows, r.explain(err)
}

// LaneHistory loads one lane's rows of the lanes table, and all its spans, landings, freezes and transcript pointers,
// whether open or past. It also loads the lane's LANDED lines that closed no landing.
func (r Records) LaneHistory(ctx context.Context, lane rules.LaneLogs) (rows record.Set, err error) {
	rows.HoldSpans, err = r.SpansOf(ctx, r.source, lane)
	if err == nil {
		rows.Lanes, err = r.conn.RowsOfLane(ctx, r.source, lane.Name)
	}
	if err == nil {
		rows.Landings, err = r.conn.LandingsOfLane(ctx, r.source, lane.Name)
	}
	if err == nil {
		rows.StrayLandings, err = r.conn.StrayLandingsOfLane(ctx, r.source, lane.Name)
	}
	if err == nil {
		rows.Freezes, err = r.conn.FreezesOfLane(ctx, r.source, lane.Name)
	}
	if err == nil {
		rows.TranscriptPointers, err = r.conn.PointersOfLanes(ctx, r.source, db.List(slices.Concat(lane.Logs, lane.FormerLogs, []string{lane.Name})))
	}
	return rows, r.explain(err)
}
