package source

import (
	"context"
	"errors"
	"iter"
	"slices"

	"lanes-index/internal/git"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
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

	tree          *tree
	roster        roster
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
	t, err := readTree(objects, commit)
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
	landedText, err := t.landedAliases()
	if err != nil {
		return nil, err
	}
	landed := register.Repos{}
	landed.AddFile(landedText)
	aliases := newRepoAliases(landed, base.Toolkit)
	if hasMemo && aliases.equal(storedAliases) {
		im := &Image{tree: t, aliases: aliases, memo: previous}
		if previous.ReposBlob != t.reposBlob {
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

func (t *tree) landedAliases() (string, error) {
	if t.reposBlob == "" {
		return "", nil
	}
	return t.read(&file{path: register.ReposPath, blob: t.reposBlob})
}

func (im *Image) readAll() error {
	for _, f := range im.tree.files() {
		f.startOver()
		f.memo = fileMemo{}
		if err := im.tree.load(f); err != nil {
			return err
		}
	}
	for _, log := range im.tree.logs {
		log.noteStanding()
	}
	im.memo.Outline, _, _ = outlineOf(im.tree.register.text, outline{})
	im.nameLanes(roster{})
	return nil
}

// startOver has a file derived from its first line. What its state lines said still holds.
func (f *file) startOver() {
	f.skipped, f.skippedLines, f.unreadableCount = 0, 0, 0
	f.memo.Progress, f.memo.Flaws = rules.Progress{}, nil
}

// nameLanes settles which lanes there are. It returns the logs whose lane has another name or home than their memos say.
func (im *Image) nameLanes(stored roster) (moved []*file) {
	im.roster = stored.updated(im.tree)
	im.memo.Roster = im.roster.hash()
	im.names = rules.Names{Lanes: im.roster.directory(im.tree.logs), Repos: im.aliases.merged()}
	im.Lanes, im.cells = im.roster.laneRecords(im.tree.logs)
	for _, group := range byPresentLane(im.tree.logs, im.names.Lanes) {
		moved = append(moved, nameLogs(group, im.names.Lanes)...)
	}
	return moved
}

// nameLogs notes the lane and its home in each of its logs' memos, and returns the logs that had others.
func nameLogs(group []*file, directory rules.Directory) (moved []*file) {
	lane, home := directory.Present(group[0].lane), standingOf(group).Home
	for _, log := range group {
		if log.memo.Lane != "" && (log.memo.Lane != lane || log.memo.LaneHome != home) {
			moved = append(moved, log)
		}
		log.memo.Lane, log.memo.LaneHome = lane, home
	}
	return moved
}

// Sets derives the records a piece at a time, so that parsing can run beside
// the writes and no more than a piece need be held. Range over it once.
func (im *Image) Sets() iter.Seq[record.Set] {
	return func(yield func(record.Set) bool) {
		d := &deriver{names: im.names, want: rules.WantAll, fields: true, yield: yield}
		openSpans := map[string][]record.HoldSpan{}
		for _, span := range im.open.HoldSpans {
			openSpans[span.LastFile] = append(openSpans[span.LastFile], span)
		}
		for _, group := range byLane(im.tree.logs) {
			if group[0].loaded && !d.logs(group, openSpans[group[0].path]) {
				return
			}
		}
		if im.tree.register.loaded && !d.register(im.tree.register, &im.memo.Register, im.open) {
			return
		}
		for _, f := range im.tree.rosterFiles()[1:] {
			if f.loaded {
				d.flaws(f)
			}
		}
		d.rows.RegisterProblems = append(d.rows.RegisterProblems, im.aliasProblems...)
		// These come last, because deriving a file counts its unreadable lines and finds its latest stamp.
		d.rows.Lanes, d.rows.LaneAliases = slices.Clone(im.Lanes), im.roster.aliasRecords()
		d.rows.LaneStates = laneStates(im.names, im.Lanes, im.tree.logs, im.memo.Register)
		for _, f := range im.tree.files() {
			d.rows.SourceFiles = append(d.rows.SourceFiles, f.record())
		}
		if im.Scope.Cells {
			d.rows.TranscriptPointers = im.cells
		}
		if im.Scope.Everything {
			d.rows.RepoAliases = im.aliases.records()
		}
		d.flush()
	}
}

// Memo returns the text to hand back as the next read's Baseline.Memo. Call it once Sets has ended.
func (im *Image) Memo() string {
	im.memo.ReposBlob = im.tree.reposBlob
	im.memo.Files = map[string]fileMemo{}
	for _, f := range im.tree.files() {
		im.memo.Files[f.path] = f.memo
	}
	return encodeMemo(im.aliases, im.memo)
}
