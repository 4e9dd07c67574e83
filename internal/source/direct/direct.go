// Package direct gives the reads the rows that they would find in an index, straight from a commit's files.
package direct

import (
	"cmp"
	"errors"
	"slices"

	"lanes-index/internal/git"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
	"lanes-index/internal/source/derive"
)

// Rows is loader.Rows, which describes its methods, for the register's files. It reads only those that a question needs, a lane at
// a time, and keeps only the rows that were asked for. It is not safe for concurrent use.
type Rows struct {
	// WithoutSieves has every search parse every line. That is only slower, and a test holds the sieves to it.
	WithoutSieves bool

	tree   *source.Tree
	source string
	repos  register.Repos

	// These are filled when they are first needed.
	roster    *derive.Roster
	directory rules.Directory
	logs      *logSummary
	register  *registerSummary
	mentions  *mentions
	// noted has the logs whose standings are known.
	noted map[*source.File]bool
	// digests has the numbers in each log that has been summarized.
	digests map[*source.File]*numberDigest
	// keepsLogs is set by the first search of them through a sieve, which is seldom a question's only pass.
	keepsLogs bool
	// watched is the key of an object whose every line the summary of the logs is to keep.
	watched string
	// onEachSpan, if it is set, is shown every span that the summary of the logs goes through.
	onEachSpan func(*record.HoldSpan)
}

var _ loader.Rows = (*Rows)(nil)

// New opens a commit's files as those of a register.
func New(tree *source.Tree, of *ident.Register) *Rows {
	return &Rows{tree: tree, source: of.Source, repos: of.Own, noted: map[*source.File]bool{}, digests: map[*source.File]*numberDigest{}}
}

// Earlier opens a commit for EventsSince to start from. One from before the register began has no lines.
func Earlier(objects *git.Objects, commit git.Commit) (*Rows, error) {
	tree, err := source.ReadTree(objects, commit)
	if errors.Is(err, source.ErrNoRegister) {
		tree, err = &source.Tree{Register: &source.File{Path: register.RegisterPath, Loaded: true}}, nil
	}
	return &Rows{tree: tree}, err
}

func (r *Rows) loadRoster() error {
	if r.roster != nil {
		return nil
	}
	if err := r.tree.Load(r.tree.RosterFiles()...); err != nil {
		return err
	}
	r.setRoster(derive.Roster{}.Updated(r.tree))
	return nil
}

func (r *Rows) setRoster(roster derive.Roster) {
	r.roster, r.directory = &roster, roster.Directory(r.tree.Logs)
}

// wanted is which rows to derive and, if there is a sieve, from which lines.
type wanted struct {
	rules.WantedRows
	sieve func(line string) bool
}

func (r *Rows) deriver(want wanted, visit func(record.Set)) *derive.Deriver {
	yield := func(rows record.Set) bool {
		record.From(r.source, rows.Events)
		visit(rows)
		return true
	}
	return &derive.Deriver{Names: rules.Names{Lanes: r.directory, Repos: r.repos}, Want: want.WantedRows, Sieve: want.sieve, Yield: yield}
}

// eachLoaded visits groups of logs with their text, while git inflates the next few. The text is then let go, unless it is to be kept.
func (r *Rows) eachLoaded(groups [][]*source.File, visit func(group []*source.File)) error {
	ready := make(chan []*source.File, 8)
	var err error
	go func() {
		defer close(ready)
		for _, group := range groups {
			err = r.tree.Load(group...)
			if err != nil {
				return
			}
			ready <- group
		}
	}()
	for group := range ready {
		visit(group)
		for _, log := range group {
			if !r.keepsLogs {
				log.Text, log.Loaded = "", false
			}
		}
	}
	return err
}

// deriveLogs derives the logs of the present lanes that pass, and tells of each lane once it is done.
func (r *Rows) deriveLogs(want wanted, pass func(group []*source.File) bool, visit func(record.Set), done func(group []*source.File)) error {
	if err := r.loadRoster(); err != nil {
		return err
	}
	d := r.deriver(want, visit)
	groups := slices.DeleteFunc(derive.ByPresentLane(r.tree.Logs, r.directory), func(group []*source.File) bool { return !pass(group) })
	return r.eachLoaded(groups, func(group []*source.File) {
		for _, log := range group {
			if !r.noted[log] {
				log.ReadStateLines()
				r.noted[log] = true
			}
		}
		if want.sieve != nil { // deriving leaves each log's progress in it, which a sieve would falsify
			group = lists.Map(group, func(log *source.File) *source.File { return new(*log) })
		}
		for _, log := range group {
			log.StartOver()
		}
		derive.NameLogs(group, r.directory)
		for _, twins := range source.ByLane(group) {
			d.Logs(twins, record.Set{})
		}
		done(group)
	})
}

func everyLane([]*source.File) bool { return true }
func nothingMore([]*source.File)    {}

func (r *Rows) deriveRegister(want wanted, visit func(record.Set)) (rules.RegisterProgress, error) {
	progress := rules.RegisterProgress{Mirror: r.tree.HasMirrorMark}
	err := cmp.Or(r.loadRoster(), r.tree.Load(r.tree.Register))
	if err == nil {
		r.tree.Register.StartOver()
		r.deriver(want, visit).Register(r.tree.Register, &progress, record.Set{})
	}
	return progress, err
}
