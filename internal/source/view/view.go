// Package view gives the reads the rows that they would find in an index, straight from a commit's files.
package view

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"lanes-index/internal/git"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
	"lanes-index/internal/source/derive"
)

// View answers from the register's files. It reads only those that a question needs, a lane at
// a time, and keeps only the rows that were asked for. It is not safe for concurrent use.
type View struct {
	tree  *source.Tree
	repos register.Repos

	// These are filled when they are first needed.
	roster    *derive.Roster
	directory rules.Directory
	logs      *logSummary
	register  *registerSummary
	links     *linkSummary
	// watched is the key of an object whose every line the summary of the logs is to keep.
	watched string
}

// New opens a commit's files, whose repositories are to be seen through these aliases.
func New(tree *source.Tree, repos register.Repos) *View { return &View{tree: tree, repos: repos} }

// Earlier opens a commit for EventsSince to start from. One from before the register began has no lines.
func Earlier(objects *git.Objects, commit git.Commit) (*View, error) {
	tree, err := source.ReadTree(objects, commit)
	if errors.Is(err, source.ErrNoRegister) {
		tree, err = &source.Tree{Register: &source.File{Path: register.RegisterPath, Loaded: true}}, nil
	}
	return New(tree, nil), err
}

// Directory knows every lane by name.
func (v *View) Directory(context.Context) (rules.Directory, error) {
	err := v.loadRoster()
	return v.directory, err
}

func (v *View) loadRoster() error {
	if v.roster != nil {
		return nil
	}
	if err := v.tree.Load(v.tree.RosterFiles()...); err != nil {
		return err
	}
	v.setRoster(derive.Roster{}.Updated(v.tree))
	return nil
}

func (v *View) setRoster(r derive.Roster) { v.roster, v.directory = &r, r.Directory(v.tree.Logs) }

func (v *View) deriver(want rules.Want, visit func(record.Set)) *derive.Deriver {
	yield := func(rows record.Set) bool {
		visit(rows)
		return true
	}
	return &derive.Deriver{Names: rules.Names{Lanes: v.directory, Repos: v.repos}, Want: want, Yield: yield}
}

// eachLoaded visits groups of logs with their text, while git inflates the next few. The text is then let go.
func (v *View) eachLoaded(groups [][]*source.File, visit func(group []*source.File)) error {
	ready := make(chan []*source.File, 8)
	var err error
	go func() {
		defer close(ready)
		for _, group := range groups {
			err = v.tree.Load(group...)
			if err != nil {
				return
			}
			ready <- group
		}
	}()
	for group := range ready {
		visit(group)
		for _, log := range group {
			log.Text, log.Loaded = "", false
		}
	}
	return err
}

// deriveLogs derives the logs of the present lanes that pass, and tells of each lane once it is done.
func (v *View) deriveLogs(want rules.Want, pass func(group []*source.File) bool, visit func(record.Set), done func(group []*source.File)) error {
	if err := v.loadRoster(); err != nil {
		return err
	}
	d := v.deriver(want, visit)
	groups := slices.DeleteFunc(derive.ByPresentLane(v.tree.Logs, v.directory), func(group []*source.File) bool { return !pass(group) })
	return v.eachLoaded(groups, func(group []*source.File) {
		for _, log := range group {
			log.StartOver()
			log.State = source.FileState{}
			log.NoteStanding()
		}
		derive.NameLogs(group, v.directory)
		for _, twins := range source.ByLane(group) {
			d.Logs(twins, record.Set{})
		}
		done(group)
	})
}

func everyLane([]*source.File) bool { return true }
func nothingMore([]*source.File)    {}

func (v *View) deriveRegister(want rules.Want, visit func(record.Set)) (rules.RegisterProgress, error) {
	progress := rules.RegisterProgress{Mirror: v.tree.HasMirrorMark}
	err := cmp.Or(v.loadRoster(), v.tree.Load(v.tree.Register))
	if err == nil {
		v.tree.Register.StartOver()
		v.deriver(want, visit).Register(v.tree.Register, &progress, record.Set{})
	}
	return progress, err
}

// deriveAll derives LANES.md, and the logs of one present lane, or of all if that is empty.
func (v *View) deriveAll(want rules.Want, lane string, visit func(record.Set)) error {
	if _, err := v.deriveRegister(want, visit); err != nil {
		return err
	}
	ofLane := func(group []*source.File) bool { return lane == "" || v.directory.Present(group[0].Lane) == lane }
	return v.deriveLogs(want, ofLane, visit, nothingMore)
}
