// Package direct derives rows straight from a commit's files, so that a question gets the same rows as it would from an
// index.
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

// Rows implements loader.Rows over a register's files; see that interface for each method's contract. It reads only the
// files that a question needs, a lane at a time, and keeps only the rows that were asked for. It is not safe for
// concurrent use.
type Rows struct {
	// WithoutSieves makes every search parse every line, with no quick test to skip lines first. That is slower but
	// must give the same rows, so a test compares the two ways.
	WithoutSieves bool

	tree        *source.Tree
	source      string
	repoAliases register.Repos

	// The fields from roster to mentions are caches, which are filled on first use.
	roster          *derive.LaneRowsAndAliases
	directory       rules.Directory
	logSummary      *logSummary
	registerSummary *registerSummary
	mentions        *mentions
	// stateLinesRead is the set of logs whose state lines have been read.
	stateLinesRead map[*source.File]bool
	// numbersByLog records which object numbers may occur in each log that has been summarized.
	numbersByLog map[*source.File]*numberBitmap
	// keepLogsLoaded keeps each log's text in memory after it has been read. It is set when the question is likely to
	// read the logs again, as after a search of all the logs for certain verbs or objects.
	keepLogsLoaded bool
	// watchedKey is the key of the object that OnObject was asked about, or is empty. The summary of the logs keeps all
	// of that object's spans and lines, and not only the open ones.
	watchedKey string
	// onEachSpan, if it is set, is called with every span while the logs are summarized.
	onEachSpan func(*record.HoldSpan)
}

var _ loader.Rows = (*Rows)(nil)

// New returns the loader for a register, given its files at one commit.
func New(tree *source.Tree, reg *ident.Register) *Rows {
	return &Rows{tree: tree, source: reg.Source, repoAliases: reg.OwnAliases, stateLinesRead: map[*source.File]bool{}, numbersByLog: map[*source.File]*numberBitmap{}}
}

// OpenEarlierView opens the register at an older commit, to be passed to EventsSince. A commit that has no LANES.md is
// treated as having no lines.
func OpenEarlierView(objects *git.Objects, commit git.Commit) (*Rows, error) {
	tree, err := source.ReadTree(objects, commit)
	if errors.Is(err, source.ErrNoRegister) {
		tree, err = &source.Tree{Register: &source.File{Path: register.RegisterPath, Loaded: true}}, nil
	}
	return &Rows{tree: tree}, err
}

// loadRowsAndAliases fills r.roster and r.directory, unless that is already done.
func (r *Rows) loadRowsAndAliases() error {
	if r.roster != nil {
		return nil
	}
	if err := r.tree.Load(r.tree.RowAndAliasFiles()...); err != nil {
		return err
	}
	r.setRowsAndAliases(derive.LaneRowsAndAliases{}.Updated(r.tree))
	return nil
}

func (r *Rows) setRowsAndAliases(roster derive.LaneRowsAndAliases) {
	r.roster, r.directory = &roster, roster.Directory(r.tree.Logs)
}

// deriveRequest says which kinds of row to derive. If sieve is set, only the lines for which it returns true are
// derived.
type deriveRequest struct {
	rules.WantedRows
	sieve func(line string) bool
}

// newDeriver returns a Deriver that passes each batch of rows to visit, with the events' source filled in.
func (r *Rows) newDeriver(want deriveRequest, visit func(record.Set)) *derive.Deriver {
	yield := func(rows record.Set) bool {
		record.WithSource(r.source, rows.Events)
		visit(rows)
		return true
	}
	return &derive.Deriver{Names: rules.Names{Lanes: r.directory, Repos: r.repoAliases}, Want: want.WantedRows, Sieve: want.sieve, Yield: yield}
}

// forEachLoadedGroup loads each group of logs and visits it, while the next few groups load in the background. It then
// frees the group's text, unless keepLogsLoaded is set.
func (r *Rows) forEachLoadedGroup(groups [][]*source.File, visit func(group []*source.File)) error {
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
			if !r.keepLogsLoaded {
				log.Text, log.Loaded = "", false
			}
		}
	}
	return err
}

// deriveLogs derives the logs of each lane that includeLane accepts, and passes the rows to visit. It calls afterLane
// once each lane is derived, while that lane's logs are still loaded.
func (r *Rows) deriveLogs(want deriveRequest, includeLane func(group []*source.File) bool, visit func(record.Set), afterLane func(group []*source.File)) error {
	if err := r.loadRowsAndAliases(); err != nil {
		return err
	}
	d := r.newDeriver(want, visit)
	groups := slices.DeleteFunc(derive.ByPresentLane(r.tree.Logs, r.directory), func(group []*source.File) bool { return !includeLane(group) })
	return r.forEachLoadedGroup(groups, func(group []*source.File) {
		for _, log := range group {
			if !r.stateLinesRead[log] {
				log.ReadStateLines()
				r.stateLinesRead[log] = true
			}
		}
		// Deriving records in each File what it found, such as the latest stamp. A sieve skips lines and would make
		// that wrong, so derive from copies of the Files.
		if want.sieve != nil {
			group = lists.Map(group, func(log *source.File) *source.File { return new(*log) })
		}
		for _, log := range group {
			log.StartOver()
		}
		derive.SetLaneAndHome(group, r.directory)
		for _, sameName := range source.ByLane(group) {
			d.Logs(sameName, record.Set{})
		}
		afterLane(group)
	})
}

// everyLane and doNothing are the defaults for the includeLane and afterLane arguments of deriveLogs.
func everyLane([]*source.File) bool { return true }
func doNothing([]*source.File)      {}

// deriveRegister derives LANES.md from its first line, and passes the rows to visit.
func (r *Rows) deriveRegister(want deriveRequest, visit func(record.Set)) (rules.RegisterProgress, error) {
	progress := rules.RegisterProgress{Mirror: r.tree.HasMirrorMark}
	err := cmp.Or(r.loadRowsAndAliases(), r.tree.Load(r.tree.Register))
	if err == nil {
		r.tree.Register.StartOver()
		r.newDeriver(want, visit).Register(r.tree.Register, &progress, record.Set{})
	}
	return progress, err
}
