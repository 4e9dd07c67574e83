package source

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/git"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Baseline is what an index holds of an earlier commit, which lets Read skip what is unchanged.
type Baseline struct {
	Memo  string
	Files []record.SourceFile
	// AskOwners puts the lanes in scope even if no file of theirs changed.
	AskOwners bool
	// Lanes loads the stored lanes and aliases. Most reads never call it.
	Lanes func() (record.Set, error)
}

// memo is what the next read needs and no table holds. It is stored with the provenance.
type memo struct {
	Chunks []string            `json:"chunks"` // a hash per chunk of LANES.md
	Logs   map[string]logFacts `json:"logs"`   // by folded lane
	Rows   string              `json:"rows"`   // a hash of the rows and alias lines
}

// Image is one commit of the register, read as far as it differs from a baseline.
// Reading is done: deriving its records needs no more I/O.
type Image struct {
	Scope record.Scope
	// Lanes is filled if Scope.Lanes. The owners are for the caller to set.
	Lanes []record.Lane

	files   []*file
	logs    [][]*file // the logs to derive, grouped by lane
	chunks  []chunk   // the parts of LANES.md to derive
	aliases []register.Line
	cells   []record.TranscriptPointer
	memo    memo
}

var errDoubtfulBaseline = errors.New("the stored rows are not the ones that the last sync wrote")

// Read reads a commit. With a baseline it reads only the files whose blobs
// changed; any doubt about the baseline means a full read.
func Read(objects *git.Objects, commit git.Commit, base *Baseline) (*Image, error) {
	if base != nil {
		var previous memo
		if json.Unmarshal([]byte(base.Memo), &previous) == nil && previous.Logs != nil {
			if image, err := read(objects, commit, *base, previous); !errors.Is(err, errDoubtfulBaseline) {
				return image, err
			}
		}
	}
	nothing := Baseline{Lanes: func() (record.Set, error) { return record.Set{}, nil }}
	return read(objects, commit, nothing, memo{})
}

func read(objects *git.Objects, commit git.Commit, base Baseline, previous memo) (*Image, error) {
	files, err := listFiles(objects, commit)
	if err != nil {
		return nil, err
	}
	im := &Image{files: files, memo: previous}
	im.memo.Logs = make(map[string]logFacts, len(previous.Logs))
	im.Scope = record.Scope{Everything: previous.Logs == nil, Lanes: base.AskOwners}
	for _, f := range im.changedFiles(base.Files) {
		if f.text, err = objects.Blob(f.blob, f.path); err != nil {
			return nil, err
		}
		f.loaded, f.lineCount = true, int64(strings.Count(f.text, "\n"))+1
	}
	im.noteLogs(previous)
	if registerFile := files[0]; registerFile.loaded {
		im.noteChunks(registerFile.text, previous.Chunks)
	}
	if im.Scope.Lanes {
		stored, err := base.Lanes()
		if err != nil {
			return nil, err
		}
		old := storedLaneInputs(stored)
		if !im.Scope.Everything && old.hash() != previous.Rows {
			return nil, errDoubtfulBaseline
		}
		im.buildLanes(old.updated(files))
	}
	return im, nil
}

// changedFiles returns the files to read, and puts in scope what they and the
// vanished files feed. The logs of one lane go together: they share ids and a home.
func (im *Image) changedFiles(before []record.SourceFile) []*file {
	stored := make(map[string]*record.SourceFile, len(before))
	for i := range before {
		stored[before[i].RecordID] = &before[i]
	}
	changedLanes := map[string]bool{}
	var changed []*file
	for _, f := range im.files {
		old, known := stored[record.ID(f.path)]
		delete(stored, record.ID(f.path))
		switch {
		case known && record.Value(old.BlobSHA) == f.blob:
			f.lineCount, f.unreadableCount = record.Value(old.LineCount), record.Value(old.UnreadableCount)
		case f.kind == record.LogFile:
			changedLanes[register.Fold(f.lane)] = true
			im.Scope.Lanes = im.Scope.Lanes || !known
		default:
			changed, im.Scope.Lanes = append(changed, f), true
		}
	}
	spellings := map[string]bool{}
	for _, gone := range stored {
		im.Scope.Lanes = true
		if gone.Lane != nil {
			changedLanes[register.Fold(*gone.Lane)], spellings[*gone.Lane] = true, true
		}
	}
	for _, f := range im.files {
		if f.kind == record.LogFile && changedLanes[register.Fold(f.lane)] {
			changed, spellings[f.lane] = append(changed, f), true
		}
	}
	im.Scope.LogLanes = slices.Sorted(maps.Keys(spellings))
	return changed
}

// noteLogs groups the logs that were read, and keeps the facts of those that were not.
func (im *Image) noteLogs(previous memo) {
	groupOf := map[string]int{}
	for _, f := range im.files {
		if f.kind != record.LogFile {
			continue
		}
		key := register.Fold(f.lane)
		if !f.loaded {
			im.memo.Logs[key] = previous.Logs[key]
			continue
		}
		if _, ok := groupOf[key]; !ok {
			groupOf[key], im.logs = len(im.logs), append(im.logs, nil)
		}
		im.logs[groupOf[key]] = append(im.logs[groupOf[key]], f)
		im.memo.Logs[key] = im.memo.Logs[key].after(f)
	}
	im.Scope.Lanes = im.Scope.Lanes || !maps.Equal(im.memo.Logs, previous.Logs)
}

// Memo returns the text to hand back as the next read's Baseline.Memo.
func (im *Image) Memo() string {
	text, _ := json.Marshal(im.memo) // strings only: it cannot fail
	return string(text)
}

// Sets derives the records in scope a piece at a time, so that parsing can run
// beside the writes and no more than a piece need be held. Range over it once.
func (im *Image) Sets() iter.Seq[record.Set] {
	return func(yield func(record.Set) bool) {
		for _, group := range im.logs {
			if !yield(deriveLogs(group)) {
				return
			}
		}
		for _, part := range im.chunks {
			if !yield(part.derive()) {
				return
			}
		}
		// The files come last, because deriving a log counts its unreadable lines.
		last := record.Set{Lanes: slices.Clone(im.Lanes), LaneAliases: deriveAliases(im.aliases), TranscriptPointers: im.cells}
		for _, f := range im.files {
			last.SourceFiles = append(last.SourceFiles, f.record())
		}
		yield(last)
	}
}

// Everything derives every record of the commit that has landed on a branch.
// The owners, which no read shows, are left NULL.
func Everything(ctx context.Context, repo git.Repo, branch string) (record.Set, error) {
	var all record.Set
	objects, err := repo.Objects(ctx)
	if err != nil {
		return all, err
	}
	defer objects.Close()
	tip, err := objects.Tip(branch)
	if err != nil {
		return all, err
	}
	image, err := Read(objects, tip, nil)
	if err != nil {
		return all, err
	}
	for set := range image.Sets() {
		all.Append(set)
	}
	return all, nil
}
