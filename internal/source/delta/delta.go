// Package delta works out which parts of a register a sync must derive again, and keeps the state that the next sync
// resumes from. Whatever is skipped, the rows must come out as a first sync would write them.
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

// StoredRows reads the rows that an index already holds of a register, as far as a sync needs them in order to resume.
type StoredRows interface {
	Tables(ctx context.Context, tables ...record.Table) (record.Set, error)
	Directory(ctx context.Context) (rules.Directory, error)
	// Lane returns one lane's rows in lanes and lane_states, and the row of its log in source_files.
	Lane(ctx context.Context, name, logPath string) (record.Set, error)
	// OpenSpansOn returns the open spans on the objects with these keys, and may return other spans too.
	OpenSpansOn(ctx context.Context, keys []string) ([]record.HoldSpan, error)
	LostLinesIn(ctx context.Context, paths []string) ([]record.LostLine, error)
	// OpenOnMains returns the open or unpaired landings, the open freezes and the queued freezes.
	OpenOnMains(ctx context.Context) (record.Set, error)
}

// Baseline is what the index holds before a sync, with which the new commit is compared.
type Baseline struct {
	Stored StoredRows
	// ResumeState is the state that the last sync stored. Leave it empty if the stored rows cannot be trusted, and
	// every file is then read.
	ResumeState string
	// Toolkit holds the toolkit's repository aliases. It is nil on a workstation that lacks the toolkit's file of
	// aliases, and the toolkit aliases that are already stored are then kept.
	Toolkit register.Repos
	// EveryLane asks for Delta.Lanes to include the lanes that did not change.
	EveryLane bool
}

// Delta holds the files of one commit that differ from a baseline. They are already loaded, so deriving their rows
// needs no more I/O.
type Delta struct {
	// Scope is the part of the register that is derived afresh. A stored row in that part is removed unless it is
	// derived again.
	Scope record.Scope
	// Loaded holds the stored rows outside Scope that were read in order to resume. These rows too are removed unless
	// they are derived again.
	Loaded record.Set
	// Lanes holds the derived rows of the SQL table lanes. The caller must set Owner in each.
	Lanes []record.Lane

	tree   *source.Tree
	roster derive.LaneRowsAndAliases
	names  rules.Names
	// onlyLane is the lane's name if one lane's log was all that changed. d.tree then has no other log, and d.roster is
	// empty.
	onlyLane string
	aliases  repoAliases
	// aliasesChanged means that the rows of repo_aliases must be derived again.
	aliasesChanged bool
	state          resumeState
	// otherProblems holds the problems that no derived line gives, such as those of repos.tsv.
	otherProblems []record.RegisterProblem
	cellPointers  []record.TranscriptPointer
	// openRows holds the stored spans, landings, freezes and lost lines that appended lines may continue or close.
	openRows record.Set
}

// errResumeStateMismatch makes Read give up on the baseline and read every file.
var errResumeStateMismatch = errors.New("the stored rows are not the ones that the last sync wrote")

// Read loads the files that have changed since the last sync. It loads every file if the resume state is missing or
// does not match the stored rows, or if a repository alias that some line uses has changed.
func Read(ctx context.Context, t *source.Tree, base Baseline) (*Delta, error) {
	var err error
	lastAliases, hasAliases := decodeAliases(base.ResumeState)
	lastState, hasState := decodeState(base.ResumeState)
	if base.Toolkit == nil && hasAliases {
		base.Toolkit = lastAliases.Toolkit
	} else if base.Toolkit == nil {
		base.Toolkit, err = storedToolkitAliases(ctx, base.Stored)
	}
	if err != nil {
		return nil, err
	}
	reposText, err := t.ReadRepoAliases()
	if err != nil {
		return nil, err
	}
	registerAliases := register.Repos{}
	registerAliases.AddFile(reposText)
	aliases := newRepoAliases(registerAliases, base.Toolkit)
	changedAliases, readable := ChangedAliasesInUse(base.ResumeState, aliases.merged())
	if hasState && readable && len(changedAliases) == 0 && !lastAliases.FromStore {
		d := &Delta{tree: t, aliases: aliases, state: lastState, aliasesChanged: !aliases.equal(lastAliases)}
		if lastState.ReposBlob != t.ReposBlob {
			d.Scope.Files, d.otherProblems = []string{register.ReposPath}, rules.RepoAliasProblems(register.ReposPath, reposText)
		}
		err := errNotOneLane
		if !base.EveryLane {
			err = d.readOneLane(ctx, base.Stored)
		}
		if errors.Is(err, errNotOneLane) {
			err = d.readChanges(ctx, base.Stored)
		}
		if !errors.Is(err, errResumeStateMismatch) {
			return d, err
		}
	}
	d := &Delta{tree: t, aliases: aliases, aliasesChanged: true, Scope: record.Scope{Everything: true, Cells: true}}
	d.otherProblems = rules.RepoAliasProblems(register.ReposPath, reposText)
	return d, d.readAll()
}

func storedToolkitAliases(ctx context.Context, stored StoredRows) (register.Repos, error) {
	rows, err := stored.Tables(ctx, record.RepoAliases)
	return storedAliases(rows.RepoAliases).Toolkit, err
}

// readAll loads every file, and prepares each to be derived from its first line.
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
	d.state.Outline, _, _ = hashLanesFile(d.tree.Register.Text, lanesFileHash{})
	d.state.Register.Mirror = d.tree.HasMirrorMark
	d.resolveLaneNames(derive.LaneRowsAndAliases{})
	return nil
}

// resolveLaneNames works out which lanes exist and what each is now called. It returns the logs whose lane has a
// different name or home than when they were last derived.
func (d *Delta) resolveLaneNames(stored derive.LaneRowsAndAliases) (moved []*source.File) {
	d.roster = stored.Updated(d.tree)
	d.state.Roster = d.roster.Hash()
	d.names = rules.Names{Lanes: d.roster.Directory(d.tree.Logs), Repos: d.aliases.merged()}
	d.Lanes, d.cellPointers = d.roster.LaneRecords(d.tree.Logs)
	for _, group := range derive.ByPresentLane(d.tree.Logs, d.names.Lanes) {
		moved = append(moved, derive.SetLaneAndHome(group, d.names.Lanes)...)
	}
	return moved
}

// IsMirror reports whether the commit has lanes/STORE, which marks its files as a mirror of the toolkit's SQL register.
func (d *Delta) IsMirror() bool { return d.state.Register.Mirror }

// filesToRecord returns the files whose rows in source_files and whose resume states this sync writes.
func (d *Delta) filesToRecord() []*source.File {
	if d.onlyLane != "" {
		return d.tree.Logs
	}
	return d.tree.Files()
}

// RowBatches derives the rows in batches, so that parsing can run alongside the writes and only a batch need be in
// memory.
// Range over the result only once.
func (d *Delta) RowBatches() iter.Seq[record.Set] {
	return func(yield func(record.Set) bool) {
		deriver := &derive.Deriver{Names: d.names, Want: rules.WantAll, Fields: true, Yield: yield}
		openByFile := map[string]record.Set{}
		for _, span := range d.openRows.HoldSpans {
			rows := openByFile[span.LastFile]
			rows.HoldSpans = append(rows.HoldSpans, span)
			openByFile[span.LastFile] = rows
		}
		for _, lost := range d.openRows.LostLines {
			rows := openByFile[lost.File]
			rows.LostLines = append(rows.LostLines, lost)
			openByFile[lost.File] = rows
		}
		openInRegister := d.openRows
		openInRegister.LostLines = openByFile[register.RegisterPath].LostLines
		for _, group := range source.ByLane(d.tree.Logs) {
			if group[0].Loaded && !deriver.Logs(group, openByFile[group[0].Path]) {
				return
			}
		}
		if d.tree.Register.Loaded && !deriver.Register(d.tree.Register, &d.state.Register, openInRegister) {
			return
		}
		for _, f := range d.tree.RowAndAliasFiles()[1:] {
			if f.Loaded {
				deriver.AddFileFlaws(f)
			}
		}
		deriver.Rows.RegisterProblems = append(deriver.Rows.RegisterProblems, d.otherProblems...)
		laneNames := d.names.Lanes.All()
		if d.onlyLane != "" {
			laneNames = []string{d.onlyLane}
		}
		// The lanes' states and the files' rows come last, because deriving a file is what counts its unreadable lines
		// and finds its latest stamp.
		deriver.Rows.Lanes, deriver.Rows.LaneAliases = slices.Clone(d.Lanes), d.roster.AliasRecords()
		deriver.Rows.LaneStates = derive.LaneStates(laneNames, d.names, d.Lanes, d.tree.Logs, d.state.Register)
		for _, f := range d.filesToRecord() {
			deriver.Rows.SourceFiles = append(deriver.Rows.SourceFiles, f.Record())
		}
		if d.Scope.Cells {
			deriver.Rows.TranscriptPointers = d.cellPointers
		}
		if d.aliasesChanged {
			deriver.Rows.RepoAliases = d.aliases.records()
		}
		deriver.Flush()
	}
}

// ResumeState returns the text to store, which the next sync passes to Read as Baseline.ResumeState. Call it only after
// every batch of rows has been derived.
func (d *Delta) ResumeState() string {
	d.state.ReposBlob = d.tree.ReposBlob
	if d.onlyLane == "" {
		d.state.files, d.state.reposNamed = map[string]storedFile{}, nil
	}
	for _, f := range d.filesToRecord() {
		d.state.setFile(f)
	}
	return encodeState(d.aliases, d.state)
}
