// Package synced puts stories into real stores, for tests that read them in the same process.
package synced

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/reads/team"
	"lanes-index/internal/sync"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/workspace"
)

// Index syncs each register of a story into one new store, and returns the index to read and that store. If the story
// has @name prefixes, the index reads all its registers together, as --source all does.
func Index(t *testing.T, engine, text string, now time.Time) (open.Index, *testbed.Store) {
	t.Helper()
	first := testbed.New(t, engine)
	first.Configure(first.Store.Settings())
	index := open.Index{Config: config.Location{Path: first.ConfigPath()}}
	for name, registerStory := range story.Registers(text) {
		e := first
		if index.All = name != ""; index.All {
			e = first.Teammate(name)
		}
		testbed.Must(t, os.RemoveAll(filepath.Join(e.Workspace, "lanes")))
		story.Land(e, registerStory, now)
		checkout := workspace.Workspace{Root: e.Workspace, Branch: "main", Source: story.Source(name)}
		request := sync.Request{Source: checkout.Source, Config: index.Config, Workspace: checkout}
		_, err := sync.Run(t.Context(), request, sync.Options{})
		testbed.Must(t, err)
	}
	return index, first.Store
}

// Read calls use with a view of the registers that index covers, at the time story.Now.
func Read(t *testing.T, index open.Index, use func(*reads.View)) {
	t.Helper()
	testbed.Must(t, index.Read(t.Context(), func(snapshot *open.Snapshot) error {
		view, err := snapshot.OpenView(t.Context(), reads.Settings{Limits: story.Limits})
		if err == nil {
			view.Now = story.Now
			use(view.View)
		}
		return err
	}))
}

// ViewOfFiles returns a view that reads a story straight from its files, to compare with a view of the index.
func ViewOfFiles(text string) *reads.View {
	registers, rows := story.Rows(text)
	return &reads.View{Settings: reads.Settings{Limits: story.Limits}, Now: story.Now, Rows: rows, Registers: registers}
}

// MemberViewOfFiles is like ViewOfFiles, but returns the view that the named register has as a member of the team.
func MemberViewOfFiles(text, name string) *reads.View {
	view := ViewOfFiles(text)
	view.Member = view.Registers.Of(story.Source(name))
	team.SetViewingMember(view.Member, view.Registers)
	return view
}

// Answer asks a question about a story's files, and fails the test on an error.
func Answer[T any](t *testing.T, question reads.Question[T], text string) reads.Answer[T] {
	t.Helper()
	answer, err := reads.AskWithNotes(t.Context(), ViewOfFiles(text), question)
	testbed.Must(t, err)
	return answer
}

// Asking returns a function for story.Run that asks the question about a story. That function returns a line for each
// item of the answer, with the fields named in fields, and then a line for each note.
func Asking[T any](question reads.Question[T], fields string) func(*testing.T, string) []string {
	return func(t *testing.T, text string) []string {
		t.Helper()
		answer := Answer(t, question, text)
		return append(story.Table(answer.Items, fields), lists.Map(answer.Notes, reads.Note.String)...)
	}
}
