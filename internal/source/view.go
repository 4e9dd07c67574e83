package source

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"lanes-index/internal/git"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// View answers from the register's files. It reads only those that a question needs, a lane at
// a time, and keeps only the rows that were asked for. It is not safe for concurrent use.
type View struct {
	tree  *tree
	repos register.Repos

	// These are filled when they are first needed.
	roster    *roster
	directory rules.Directory
	logs      *logSummary
	register  *registerSummary
	// watched is the key of an object whose every line the summary of the logs is to keep.
	watched string
}

// NewView opens a commit, whose repositories are to be seen through these aliases.
func NewView(objects *git.Objects, commit git.Commit, repos register.Repos) (*View, error) {
	t, err := readTree(objects, commit)
	return &View{tree: t, repos: repos}, err
}

// EarlierView opens a commit for EventsSince to start from. One from before the register began has no lines.
func EarlierView(objects *git.Objects, commit git.Commit) (*View, error) {
	view, err := NewView(objects, commit, nil)
	if errors.Is(err, errNoRegister) {
		return &View{tree: &tree{register: &file{path: register.RegisterPath, loaded: true}}}, nil
	}
	return view, err
}

// ViewOfLines rebuilds the files from the lines that an index keeps, to see them through other aliases than it did.
func ViewOfLines(files []record.SourceFile, lines iter.Seq2[string, register.Line], repos register.Repos) *View {
	byPath := map[string][]string{}
	for path, line := range lines {
		if missing := int(line.Ordinal) - len(byPath[path]); missing > 0 {
			byPath[path] = append(byPath[path], make([]string, missing)...)
		}
		if line.Ordinal > 0 {
			byPath[path][line.Ordinal-1] = line.Raw
		}
	}
	t := &tree{
		register: &file{path: register.RegisterPath}, archive: &file{path: register.ArchivePath}, aliases: &file{path: register.AliasesPath},
		read: func(f *file) (string, error) { return strings.Join(byPath[f.path], "\n"), nil },
	}
	for _, row := range files {
		if row.Lane != nil {
			t.logs = append(t.logs, &file{path: row.Path(), kind: record.LogFile, lane: *row.Lane, order: record.Value(row.LsOrder)})
		}
	}
	slices.SortFunc(t.logs, func(a, b *file) int { return cmp.Compare(a.order, b.order) })
	return &View{tree: t, repos: repos}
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
	if err := v.tree.load(v.tree.rosterFiles()...); err != nil {
		return err
	}
	v.setRoster(roster{}.updated(v.tree))
	return nil
}

func (v *View) setRoster(r roster) { v.roster, v.directory = &r, r.directory(v.tree.logs) }

func (v *View) deriver(want rules.Want, visit func(record.Set)) *deriver {
	yield := func(rows record.Set) bool {
		visit(rows)
		return true
	}
	return &deriver{names: rules.Names{Lanes: v.directory, Repos: v.repos}, want: want, yield: yield}
}

// eachLoaded visits groups of logs with their text, while git inflates the next few. The text is then let go.
func (v *View) eachLoaded(groups [][]*file, visit func(group []*file)) error {
	ready := make(chan []*file, 8)
	var err error
	go func() {
		defer close(ready)
		for _, group := range groups {
			err = v.tree.load(group...)
			if err != nil {
				return
			}
			ready <- group
		}
	}()
	for group := range ready {
		visit(group)
		for _, log := range group {
			log.text, log.loaded = "", false
		}
	}
	return err
}

// deriveLogs derives the logs of the present lanes that pass, and tells of each lane once it is done.
func (v *View) deriveLogs(want rules.Want, pass func(group []*file) bool, visit func(record.Set), done func(group []*file)) error {
	if err := v.loadRoster(); err != nil {
		return err
	}
	d := v.deriver(want, visit)
	groups := slices.DeleteFunc(byPresentLane(v.tree.logs, v.directory), func(group []*file) bool { return !pass(group) })
	return v.eachLoaded(groups, func(group []*file) {
		for _, log := range group {
			log.startOver()
			log.memo = fileMemo{}
			log.noteStanding()
		}
		nameLogs(group, v.directory)
		for _, twins := range byLane(group) {
			d.logs(twins, nil)
		}
		done(group)
	})
}

func everyLane([]*file) bool { return true }
func nothingMore([]*file)    {}

func (v *View) deriveRegister(want rules.Want, visit func(record.Set)) (rules.RegisterProgress, error) {
	var progress rules.RegisterProgress
	err := cmp.Or(v.loadRoster(), v.tree.load(v.tree.register))
	if err == nil {
		v.tree.register.startOver()
		v.deriver(want, visit).register(v.tree.register, &progress, record.Set{})
	}
	return progress, err
}

// deriveAll derives LANES.md, and the logs of one present lane, or of all if that is empty.
func (v *View) deriveAll(want rules.Want, lane string, visit func(record.Set)) error {
	if _, err := v.deriveRegister(want, visit); err != nil {
		return err
	}
	ofLane := func(group []*file) bool { return lane == "" || v.directory.Present(group[0].lane) == lane }
	return v.deriveLogs(want, ofLane, visit, nothingMore)
}

// linesAt parses some lines of a loaded log. The records keep none of the rest alive.
func (f *file) linesAt(pick func(register.Line) bool) []record.LogLine {
	var rows []record.LogLine
	for line := range f.newLines() {
		if line.YieldsNothing() || !pick(line) {
			continue
		}
		p := &parsedLine{}
		p.Line = register.Line{Ordinal: line.Ordinal, Raw: strings.Clone(line.Raw)}
		p.Event, p.why = p.Line.Event(f.lane)
		rows = append(rows, p.record(f))
	}
	return rows
}
