// Package delta works out what a sync must derive again, and keeps the state that it resumes from.
// Whatever it skips, the rows must come out as a first sync would write them.
package delta

import (
	"context"
	"errors"
	"iter"
	"slices"

	"lanes-index/internal/git"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
	"lanes-index/internal/source/derive"
)

// Stored is what an index holds of a register, as far as a sync needs it in order to go on from there.
type Stored interface {
	Tables(ctx context.Context, tables ...record.Table) (record.Set, error)
	SpansOnObjects(ctx context.Context, keys []string) ([]record.HoldSpan, error)
	// Unsettled has the landings that are open or unpaired, the open freezes and the queue.
	Unsettled(ctx context.Context) (record.Set, error)
}

// Baseline is where a sync starts from.
type Baseline struct {
	Stored Stored
	// Memo is empty unless the stored rows can be trusted, and then only what has changed is read.
	Memo string
	// Toolkit is nil on a workstation without the toolkit's aliases, which keeps the stored ones.
	Toolkit register.Repos
}

// Image is one commit of the register, read as far as it differs from a baseline.
// Reading is done: deriving its records needs no more I/O.
type Image struct {
	// Scope and Loaded say which stored rows the derived ones replace: those within the one, and those in the other.
	Scope  record.Scope
	Loaded record.Set
	// Lanes has every lane. The owners are for the caller to set.
	Lanes []record.Lane

	tree          *source.Tree
	roster        derive.Roster
	names         rules.Names
	aliases       repoAliases
	memo          memo
	aliasProblems []record.RegisterProblem // of the landed repos.tsv, if that is in scope
	cells         []record.TranscriptPointer
	open          record.Set // the spans, landings and freezes that appended lines may continue
}

var errDoubtfulBaseline = errors.New("the stored rows are not the ones that the last sync wrote")

// Read reads a commit. Any doubt about the baseline means a full read, as does a change of the repository aliases.
func Read(ctx context.Context, objects *git.Objects, commit git.Commit, base Baseline) (*Image, error) {
	t, err := source.ReadTree(objects, commit)
	if err != nil {
		return nil, err
	}
	storedAliases, hasAliases := decodeAliases(base.Memo)
	previous, hasMemo := decodeMemo(base.Memo)
	if base.Toolkit == nil && hasAliases {
		base.Toolkit = storedAliases.Toolkit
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
	if hasMemo && aliases.equal(storedAliases) {
		im := &Image{tree: t, aliases: aliases, memo: previous}
		if previous.ReposBlob != t.ReposBlob {
			im.Scope.Files, im.aliasProblems = []string{register.ReposPath}, rules.RepoAliasProblems(register.ReposPath, landedText)
		}
		if err := im.readChanges(ctx, base.Stored); !errors.Is(err, errDoubtfulBaseline) {
			return im, err
		}
	}
	im := &Image{tree: t, aliases: aliases, Scope: record.Scope{Everything: true, Cells: true}}
	im.aliasProblems = rules.RepoAliasProblems(register.ReposPath, landedText)
	return im, im.readAll()
}

func storedToolkitAliases(ctx context.Context, stored Stored) (register.Repos, error) {
	rows, err := stored.Tables(ctx, record.RepoAliases)
	toolkit := register.Repos{}
	for _, row := range rows.RepoAliases {
		if row.Origin == record.FromToolkit {
			toolkit[row.Alias] = row.RepoSpelling
		}
	}
	return toolkit, err
}

func (im *Image) readAll() error {
	for _, f := range im.tree.Files() {
		f.StartOver()
		f.Memo = source.FileMemo{}
		if err := im.tree.Load(f); err != nil {
			return err
		}
	}
	for _, log := range im.tree.Logs {
		log.NoteStanding()
	}
	im.memo.Outline, _, _ = outlineOf(im.tree.Register.Text, outline{})
	im.nameLanes(derive.Roster{})
	return nil
}

// nameLanes settles which lanes there are. It returns the logs whose lane has another name or home than their memos say.
func (im *Image) nameLanes(stored derive.Roster) (moved []*source.File) {
	im.roster = stored.Updated(im.tree)
	im.memo.Roster = im.roster.Hash()
	im.names = rules.Names{Lanes: im.roster.Directory(im.tree.Logs), Repos: im.aliases.merged()}
	im.Lanes, im.cells = im.roster.LaneRecords(im.tree.Logs)
	for _, group := range derive.ByPresentLane(im.tree.Logs, im.names.Lanes) {
		moved = append(moved, derive.NameLogs(group, im.names.Lanes)...)
	}
	return moved
}

// Sets derives the records a piece at a time, so that parsing can run beside
// the writes and no more than a piece need be held. Range over it once.
func (im *Image) Sets() iter.Seq[record.Set] {
	return func(yield func(record.Set) bool) {
		d := &derive.Deriver{Names: im.names, Want: rules.WantAll, Fields: true, Yield: yield}
		openSpans := map[string][]record.HoldSpan{}
		for _, span := range im.open.HoldSpans {
			openSpans[span.LastFile] = append(openSpans[span.LastFile], span)
		}
		for _, group := range source.ByLane(im.tree.Logs) {
			if group[0].Loaded && !d.Logs(group, openSpans[group[0].Path]) {
				return
			}
		}
		if im.tree.Register.Loaded && !d.Register(im.tree.Register, &im.memo.Register, im.open) {
			return
		}
		for _, f := range im.tree.RosterFiles()[1:] {
			if f.Loaded {
				d.Flaws(f)
			}
		}
		d.Rows.RegisterProblems = append(d.Rows.RegisterProblems, im.aliasProblems...)
		// These come last, because deriving a file counts its unreadable lines and finds its latest stamp.
		d.Rows.Lanes, d.Rows.LaneAliases = slices.Clone(im.Lanes), im.roster.AliasRecords()
		d.Rows.LaneStates = derive.LaneStates(im.names, im.Lanes, im.tree.Logs, im.memo.Register)
		for _, f := range im.tree.Files() {
			d.Rows.SourceFiles = append(d.Rows.SourceFiles, f.Record())
		}
		if im.Scope.Cells {
			d.Rows.TranscriptPointers = im.cells
		}
		if im.Scope.Everything {
			d.Rows.RepoAliases = im.aliases.records()
		}
		d.Flush()
	}
}

// Memo returns the text to hand back as the next read's Baseline.Memo. Call it once Sets has ended.
func (im *Image) Memo() string {
	im.memo.ReposBlob = im.tree.ReposBlob
	im.memo.Files = map[string]source.FileMemo{}
	for _, f := range im.tree.Files() {
		im.memo.Files[f.Path] = f.Memo
	}
	return encodeMemo(im.aliases, im.memo)
}
