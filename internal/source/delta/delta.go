// Package delta works out what a sync must derive again, and keeps the state that it resumes from.
// Whatever it skips, the rows must come out as a first sync would write them.
package delta

import (
	"context"
	"errors"
	"iter"
	"slices"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
	"lanes-index/internal/source/derive"
)

// Stored is what an index holds of a register, as far as a sync needs it in order to go on from there.
type Stored interface {
	Tables(ctx context.Context, tables ...record.Table) (record.Set, error)
	Directory(ctx context.Context) (rules.Directory, error)
	// Lane has one lane's rows in lanes and in lane_states, and its log's in source_files.
	Lane(ctx context.Context, name, logPath string) (record.Set, error)
	// OpenSpansOn has at least the open spans on the objects with these keys.
	OpenSpansOn(ctx context.Context, keys []string) ([]record.HoldSpan, error)
	LostLinesIn(ctx context.Context, paths []string) ([]record.LostLine, error)
	// Unsettled has the landings that are open or unpaired, the open freezes and the queue.
	Unsettled(ctx context.Context) (record.Set, error)
}

// Baseline is where a sync starts from.
type Baseline struct {
	Stored Stored
	// ResumeState is empty unless the stored rows can be trusted, and then only what has changed is read.
	ResumeState string
	// Toolkit is nil on a workstation without the toolkit's aliases, which keeps the stored ones.
	Toolkit register.Repos
	// EveryLane says that the caller needs the lanes that did not change too.
	EveryLane bool
}

// Delta is one commit of the register, read as far as it differs from a baseline.
// Reading is done: deriving its records needs no more I/O.
type Delta struct {
	// Scope is the part of the register that is derived afresh. A stored row there that is not derived again is removed.
	Scope record.Scope
	// Loaded has the stored rows outside Scope that were read in order to resume. The same goes for them.
	Loaded record.Set
	// Lanes has the lanes that are derived. The owners are for the caller to set.
	Lanes []record.Lane

	tree          *source.Tree
	roster        derive.Roster
	names         rules.Names
	oneLane       string // if set, the tree has only this lane's log, and the roster is empty
	aliases       repoAliases
	newAliases    bool // the rows of repo_aliases are to be derived
	state         resumeState
	otherProblems []record.RegisterProblem // that no derived line gives, such as those of repos.tsv
	cells         []record.TranscriptPointer
	open          record.Set // the spans, landings, freezes and lost lines that appended lines may continue
}

var errDoubtfulBaseline = errors.New("the stored rows are not the ones that the last sync wrote")

// Read loads what has changed. Any doubt about the baseline means a full read, as does a change of an alias that a line uses.
func Read(ctx context.Context, t *source.Tree, base Baseline) (*Delta, error) {
	var err error
	lastAliases, hasAliases := decodeAliases(base.ResumeState)
	previous, hasState := decodeState(base.ResumeState)
	if base.Toolkit == nil && hasAliases {
		base.Toolkit = lastAliases.Toolkit
	} else if base.Toolkit == nil {
		base.Toolkit, err = storedToolkitAliases(ctx, base.Stored)
	}
	if err != nil {
		return nil, err
	}
	landedText, err := t.LandedAliases()
	if err != nil {
		return nil, err
	}
	landed := register.Repos{}
	landed.AddFile(landedText)
	aliases := newRepoAliases(landed, base.Toolkit)
	changedAliases, readable := AliasesInUse(base.ResumeState, aliases.merged())
	if hasState && readable && len(changedAliases) == 0 && !lastAliases.FromStore {
		d := &Delta{tree: t, aliases: aliases, state: previous, newAliases: !aliases.equal(lastAliases)}
		if previous.ReposBlob != t.ReposBlob {
			d.Scope.Files, d.otherProblems = []string{register.ReposPath}, rules.RepoAliasProblems(register.ReposPath, landedText)
		}
		err := errNotOneLane
		if !base.EveryLane {
			err = d.readOneLane(ctx, base.Stored)
		}
		if errors.Is(err, errNotOneLane) {
			err = d.readChanges(ctx, base.Stored)
		}
		if !errors.Is(err, errDoubtfulBaseline) {
			return d, err
		}
	}
	d := &Delta{tree: t, aliases: aliases, newAliases: true, Scope: record.Scope{Everything: true, Cells: true}}
	d.otherProblems = rules.RepoAliasProblems(register.ReposPath, landedText)
	return d, d.readAll()
}

func storedToolkitAliases(ctx context.Context, stored Stored) (register.Repos, error) {
	rows, err := stored.Tables(ctx, record.RepoAliases)
	return storedAliases(rows.RepoAliases).Toolkit, err
}

func (d *Delta) readAll() error {
	for _, f := range d.tree.Files() {
		f.StartOver()
		f.State = source.FileState{}
		if err := d.tree.Load(f); err != nil {
			return err
		}
	}
	for _, log := range d.tree.Logs {
		log.ReadStateLines()
	}
	d.state.Outline, _, _ = outlineOf(d.tree.Register.Text, outline{})
	d.state.Register.Mirror = d.tree.HasMirrorMark
	d.nameLanes(derive.Roster{})
	return nil
}

// nameLanes settles which lanes there are. It returns the logs whose lane has another name or home than their states say.
func (d *Delta) nameLanes(stored derive.Roster) (moved []*source.File) {
	d.roster = stored.Updated(d.tree)
	d.state.Roster = d.roster.Hash()
	d.names = rules.Names{Lanes: d.roster.Directory(d.tree.Logs), Repos: d.aliases.merged()}
	d.Lanes, d.cells = d.roster.LaneRecords(d.tree.Logs)
	for _, group := range derive.ByPresentLane(d.tree.Logs, d.names.Lanes) {
		moved = append(moved, derive.NameLogs(group, d.names.Lanes)...)
	}
	return moved
}

// IsMirror reports whether the commit has lanes/STORE.
func (d *Delta) IsMirror() bool { return d.state.Register.Mirror }

// files lists those whose rows in source_files and whose states are derived.
func (d *Delta) files() []*source.File {
	if d.oneLane != "" {
		return d.tree.Logs
	}
	return d.tree.Files()
}

// Sets derives the records a piece at a time, so that parsing can run beside
// the writes and no more than a piece need be held. Range over it once.
func (d *Delta) Sets() iter.Seq[record.Set] {
	return func(yield func(record.Set) bool) {
		deriver := &derive.Deriver{Names: d.names, Want: rules.WantAll, Fields: true, Yield: yield}
		open := map[string]record.Set{}
		for _, span := range d.open.HoldSpans {
			rows := open[span.LastFile]
			rows.HoldSpans = append(rows.HoldSpans, span)
			open[span.LastFile] = rows
		}
		for _, lost := range d.open.LostLines {
			rows := open[lost.File]
			rows.LostLines = append(rows.LostLines, lost)
			open[lost.File] = rows
		}
		inRegister := d.open
		inRegister.LostLines = open[register.RegisterPath].LostLines
		for _, group := range source.ByLane(d.tree.Logs) {
			if group[0].Loaded && !deriver.Logs(group, open[group[0].Path]) {
				return
			}
		}
		if d.tree.Register.Loaded && !deriver.Register(d.tree.Register, &d.state.Register, inRegister) {
			return
		}
		for _, f := range d.tree.RosterFiles()[1:] {
			if f.Loaded {
				deriver.Flaws(f)
			}
		}
		deriver.Rows.RegisterProblems = append(deriver.Rows.RegisterProblems, d.otherProblems...)
		described := d.names.Lanes.All()
		if d.oneLane != "" {
			described = []string{d.oneLane}
		}
		// These come last, because deriving a file counts its unreadable lines and finds its latest stamp.
		deriver.Rows.Lanes, deriver.Rows.LaneAliases = slices.Clone(d.Lanes), d.roster.AliasRecords()
		deriver.Rows.LaneStates = derive.LaneStates(described, d.names, d.Lanes, d.tree.Logs, d.state.Register)
		for _, f := range d.files() {
			deriver.Rows.SourceFiles = append(deriver.Rows.SourceFiles, f.Record())
		}
		if d.Scope.Cells {
			deriver.Rows.TranscriptPointers = d.cells
		}
		if d.newAliases {
			deriver.Rows.RepoAliases = d.aliases.records()
		}
		deriver.Flush()
	}
}

// ResumeState returns the text to hand back as the next read's Baseline.ResumeState. Call it once Sets has ended.
func (d *Delta) ResumeState() string {
	d.state.ReposBlob = d.tree.ReposBlob
	if d.oneLane == "" {
		d.state.files, d.state.named = map[string]storedFile{}, nil
	}
	for _, f := range d.files() {
		d.state.setFile(f)
	}
	return encodeState(d.aliases, d.state)
}
