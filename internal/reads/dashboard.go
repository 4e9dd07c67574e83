package reads

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"

	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// The questions of this file are the dashboard's alone, so only the index answers them.

// Career is a lane's past. Each list has the latest first.
type Career struct {
	Row      record.Lane // its first record; empty if it has none
	OldNames []string
	Spans    []record.HoldSpan
	Landings []record.Landing
	Freezes  []record.Freeze
	// Pointers has the row's sessions and then the log's. A session that paused many times is listed once.
	Pointers []record.TranscriptPointer
}

// Career takes a lane's present name.
func (ix *Indexed) Career(ctx context.Context, name string) (Career, error) {
	directory, err := ix.Directory(ctx)
	if err != nil {
		return Career{}, err
	}
	lane, found := directory.Find(name)
	if !found {
		lane = rules.LaneLogs{Name: name} // it has written in LANES.md only
	}
	rows, err := ix.index.Career(ctx, lane)
	career := Career{OldNames: directory.OldNames()[name], Spans: rows.HoldSpans, Landings: rows.Landings, Freezes: rows.Freezes}
	if len(rows.Lanes) > 0 {
		career.Row = rows.Lanes[0]
	}
	slices.SortFunc(career.Spans, func(a, b record.HoldSpan) int { return cmp.Compare(b.RecordID, a.RecordID) })
	slices.SortFunc(career.Landings, func(a, b record.Landing) int { return cmp.Compare(b.RecordID, a.RecordID) })
	slices.SortFunc(career.Freezes, func(a, b record.Freeze) int { return cmp.Compare(b.RecordID, a.RecordID) })
	slices.SortFunc(rows.TranscriptPointers, func(a, b record.TranscriptPointer) int {
		return cmp.Or(cmp.Compare(record.Value(b.Kind), record.Value(a.Kind)), cmp.Compare(record.Value(b.Position), record.Value(a.Position)))
	})
	career.Pointers = slices.CompactFunc(rows.TranscriptPointers, func(a, b record.TranscriptPointer) bool {
		return record.Value(a.Kind) == record.Value(b.Kind) && record.Value(a.TranscriptID) == record.Value(b.TranscriptID)
	})
	return career, err
}

// Around has one line of a file among the kept lines that are near it, in order.
func (ix *Indexed) Around(ctx context.Context, path string, ordinal, reach int64) ([]register.Line, error) {
	lines, err := ix.index.LinesBetween(ctx, register.Sanitize(path), ordinal-reach, ordinal+reach)
	if err == nil && !slices.ContainsFunc(lines, func(line register.Line) bool { return line.Ordinal == ordinal }) {
		err = fault.NotFound.Errorf("the index has no line %d of %s; archiving a row moves the lines after it, so search for its text", ordinal, path)
	}
	slices.SortFunc(lines, func(a, b register.Line) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	return lines, err
}

// Source names the register.
func (ix *Indexed) Source() string { return ix.source }

// LineIdentity stays with a line when it moves, and with a row when it is edited too.
func LineIdentity(line register.Line) string {
	sum := sha256.Sum256([]byte(cmp.Or(register.RowLane(line.Clean()), line.Raw)))
	return hex.EncodeToString(sum[:6])
}

// FindLine finds the line with an identity that is nearest to where it was. A row may have gone to the archive.
// The path is empty if it is nowhere.
func (ix *Indexed) FindLine(ctx context.Context, path string, ordinal int64, identity string) (string, int64, error) {
	type search struct {
		path        string
		first, last int64
	}
	searches := []search{{path, ordinal, ordinal}, {path, 1, math.MaxInt32}}
	if path == register.RegisterPath {
		searches = append(searches, search{register.ArchivePath, 1, math.MaxInt32})
	}
	distance := func(line register.Line) int64 { return max(line.Ordinal-ordinal, ordinal-line.Ordinal) }
	for _, s := range searches {
		lines, err := ix.index.LinesBetween(ctx, register.Sanitize(s.path), s.first, s.last)
		if err != nil {
			return "", 0, err
		}
		if same := lists.Where(lines, func(line register.Line) bool { return LineIdentity(line) == identity }); len(same) > 0 {
			return s.path, slices.MinFunc(same, func(a, b register.Line) int { return cmp.Compare(distance(a), distance(b)) }).Ordinal, nil
		}
	}
	return "", 0, nil
}

// KnownLane is a lane, by all its names.
type KnownLane struct {
	From
	Lane, Owner, Workstation string
	OldNames                 []string
}

// KnownLanes is a Question. The sources cannot give the owners without a helper call for each lane.
func KnownLanes(ctx context.Context, v *View) (Answer[KnownLane], error) {
	answer := Answer[KnownLane]{merge: listing(func(v *View, lane KnownLane) KnownLane {
		lane.From, lane.Lane = v.from(), v.label+lane.Lane
		return lane
	}, nil)}
	owners, err := v.index.Owners(ctx)
	if err != nil {
		return answer, err
	}
	directory, err := v.Directory(ctx)
	if err != nil {
		return answer, err
	}
	states, err := v.laneStates(ctx)
	oldNames := directory.OldNames()
	for _, state := range states {
		answer.Items = append(answer.Items, KnownLane{Lane: state.Lane, Owner: owners[state.Lane], Workstation: record.Value(state.Workstation), OldNames: oldNames[state.Lane]})
	}
	return answer, err
}

// Identity asks what a pasted word stands for.
type Identity struct{ Typed string }

// Ask is a Question with one item. A name that fits lanes of several registers is like a session that fits several lanes.
func (q Identity) Ask(ctx context.Context, v *View) (Answer[Subject], error) {
	subject, err := v.Identify(ctx, q.Typed)
	return Answer[Subject]{Items: []Subject{subject}, merge: func(_ context.Context, _ *Team, parts []part[Subject], merged *Answer[Subject]) error {
		parts = ofOneType(parts, func(s Subject) Subject { return s })
		subject := parts[0].Items[0]
		subject.Lanes = gather(parts, func(p part[Subject]) []string { return p.Items[0].Lanes }, func(v *View, lane string) string { return v.label + lane })
		if len(subject.Lanes) > 1 {
			subject.Type = SessionSubject
		} else if subject.Type == LaneSubject {
			subject.Name = subject.Lanes[0]
		}
		merged.Items = []Subject{subject}
		return nil
	}}, err
}
