package finding

import (
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Breach is a LANDED inside another lane's freeze. It names the oldest such freeze.
type Breach struct {
	Line, FreezeLine ident.Line
	Lane, FrozenBy   ident.Lane
	Repo, PR, UTC    string
	Epoch            int64
	Reason           string
	// Presumed means that the two lines do not name Repo alike.
	Presumed bool
}

// Merges is what it takes to find the breaches of some time.
type Merges struct {
	// WithinFiles are those that each register's rules found, by the places of the lines in its own file.
	WithinFiles []record.FreezeBreach
	// Landed has the LANDED lines that count, and Freezes those that they may lie in. Between two files only the stamps can tell.
	Landed  []record.Event
	Freezes []record.Freeze
	// Landings has those that the lines closed, since a LANDED seldom repeats its repository.
	Landings []record.Landing
}

// Breaches has one for each such LANDED, in the order of the lines.
func (m Merges) Breaches(registers ident.Registers) []Breach {
	byLine := map[ident.Line]Breach{}
	for _, row := range m.WithinFiles {
		own := registers.Of(row.Source)
		line := own.Line(register.RegisterPath, row.Ordinal)
		byLine[line] = Breach{
			Line: line, FreezeLine: own.Line(register.RegisterPath, row.FreezeOrdinal), Lane: own.Lane(row.Lane), FrozenBy: own.Lane(row.FrozenBy),
			Repo: row.Repo, PR: row.PR, UTC: record.Value(row.UTC), Epoch: record.Value(row.Epoch), Reason: record.Value(row.Reason), Presumed: row.Presumed != 0,
		}
	}
	freezes, presumed := m.freezesOldestFirst(registers), m.presumedByMerge()
	freezesOn := map[rules.Mains][]*Freeze{}
	for _, landed := range m.Landed {
		pr := numberOf(landed)
		if landed.Epoch == nil || pr == "" {
			continue
		}
		own := registers.Of(landed.Source)
		lane, line := own.Lane(record.Value(landed.Lane)), own.Line(register.RegisterPath, landed.Ordinal)
		names := append(register.PresumedRepos(landed.Verb, " "+landed.Text), presumed[merged{landed.Source, lane.Name, pr, *landed.Epoch}])
		mains := rules.MainsOf(landed.Repo, new(strings.Join(names, " ")), own.Shared)
		if _, known := freezesOn[mains]; !known {
			freezesOn[mains] = freezes.On(mains)
		}
		at := slices.IndexFunc(freezesOn[mains], func(freeze *Freeze) bool {
			return freeze.Line == byLine[line].FreezeLine || covers(freeze.Row, *landed.Epoch) && wasNotCompared(freeze, lane, line)
		})
		if at >= 0 {
			freeze := freezesOn[mains][at]
			repo, certain := mains.Meet(freeze.Mains)
			byLine[line] = Breach{
				Line: line, FreezeLine: freeze.Line, Lane: lane, FrozenBy: freeze.PresentLane,
				Repo: repo, PR: pr, UTC: *landed.UTC, Epoch: *landed.Epoch, Reason: record.Value(freeze.Row.Reason), Presumed: !certain,
			}
		}
	}
	return slices.SortedFunc(maps.Values(byLine), func(a, b Breach) int { return a.Line.Compare(b.Line) })
}

// numberOf is that of a LANDED line's pull request, which has no object if it has no repository.
func numberOf(landed record.Event) string {
	if landed.Object == nil {
		return register.EntryOfKind(landed.Verb, landed.Text).PR
	}
	return (*landed.Object)[strings.LastIndex(*landed.Object, "#")+1:]
}

// merged is what a landing's row has in common with the event that closed it.
type merged struct {
	source, lane, pr string
	epoch            int64
}

func (m Merges) presumedByMerge() map[merged]string {
	presumed := map[merged]string{}
	for _, row := range lists.Where(m.Landings, func(row record.Landing) bool { return row.Presumed != nil }) {
		presumed[merged{row.Source, row.Lane, row.PR, record.Value(row.ClosedEpoch)}] = *row.Presumed
	}
	return presumed
}

func (m Merges) freezesOldestFirst(registers ident.Registers) (byMains rules.ByMains[*Freeze]) {
	freezes := lists.Map(m.Freezes, func(row record.Freeze) *Freeze { return freezeOf(registers, row) })
	inLineOrder(freezes)
	for _, freeze := range freezes {
		byMains.Add(freeze.Mains, freeze)
	}
	return byMains
}

// wasNotCompared is true of another register's freeze, and of an earlier one by another lane that a missing alias may have hidden.
func wasNotCompared(freeze *Freeze, lane ident.Lane, landed ident.Line) bool {
	own := landed.Register
	return freeze.Line.Register != own || freeze.PresentLane != lane && freeze.Line.Ordinal < landed.Ordinal && own.LacksAliasOf(freeze.Repo)
}

func covers(freeze record.Freeze, epoch int64) bool {
	hasBegun := freeze.OpenedEpoch != nil && *freeze.OpenedEpoch <= epoch
	return hasBegun && (freeze.State == record.Open || epoch < record.Value(freeze.ClosedEpoch))
}

// LandedInFreeze has one breach for each pull request, since a LANDED may have been written twice. One that is stamped far ahead is left out.
func (f *Facts) LandedInFreeze() []Breach {
	type merge struct {
		lane     ident.Lane
		repo, pr string
	}
	believed := lists.Where(f.Breaches, func(b Breach) bool { return f.Believes(b.UTC) })
	return lists.Unique(believed, func(b Breach) merge { return merge{b.Lane, b.Repo, rules.Number(b.PR)} })
}
