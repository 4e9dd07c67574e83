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
}

// Merges is what it takes to find the breaches of some time.
type Merges struct {
	// WithinFiles are those that each register's rules found, by the places of the lines in its own file.
	WithinFiles []record.FreezeBreach
	// Landed has the LANDED lines that count, and Freezes those that they may lie in. Between two files only the stamps can tell.
	Landed  []record.Event
	Freezes []record.Freeze
}

// Breaches has one for each such LANDED, in the order of the lines.
func (m Merges) Breaches(registers ident.Registers) []Breach {
	byLine := map[ident.Line]Breach{}
	for _, row := range m.WithinFiles {
		own := registers.Of(row.Source)
		line := own.Line(register.RegisterPath, row.Ordinal)
		byLine[line] = Breach{
			Line: line, FreezeLine: own.Line(register.RegisterPath, row.FreezeOrdinal), Lane: own.Lane(row.Lane), FrozenBy: own.Lane(row.FrozenBy),
			Repo: row.Repo, PR: row.PR, UTC: record.Value(row.UTC), Epoch: record.Value(row.Epoch), Reason: record.Value(row.Reason),
		}
	}
	freezesOn := m.freezesOldestFirst(registers)
	for _, landed := range m.Landed {
		if landed.Epoch == nil || landed.Object == nil {
			continue
		}
		own := registers.Of(landed.Source)
		lane, line := own.Lane(record.Value(landed.Lane)), own.Line(register.RegisterPath, landed.Ordinal)
		freezes := freezesOn[*landed.Repo]
		at := slices.IndexFunc(freezes, func(freeze *Freeze) bool {
			return freeze.Line == byLine[line].FreezeLine || covers(freeze.Row, *landed.Epoch) && wasNotCompared(freeze, lane, line)
		})
		if at >= 0 {
			byLine[line] = Breach{
				Line: line, FreezeLine: freezes[at].Line, Lane: lane, FrozenBy: freezes[at].PresentLane,
				Repo: *landed.Repo, PR: (*landed.Object)[strings.LastIndex(*landed.Object, "#")+1:], UTC: *landed.UTC, Epoch: *landed.Epoch, Reason: record.Value(freezes[at].Row.Reason),
			}
		}
	}
	return slices.SortedFunc(maps.Values(byLine), func(a, b Breach) int { return a.Line.Compare(b.Line) })
}

func (m Merges) freezesOldestFirst(registers ident.Registers) map[string][]*Freeze {
	freezes := lists.Map(m.Freezes, func(row record.Freeze) *Freeze {
		return &Freeze{onMain(registers.Of(row.Source), row.Lane, row.Ordinal, row.Repo, row.RepoSpelling, row.OpenedUTC), row}
	})
	inLineOrder(freezes)
	return lists.GroupBy(freezes, func(freeze *Freeze) string { return freeze.Repo })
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
	believed := lists.Where(f.Breaches, func(b Breach) bool { return rules.Believable(b.UTC, f.Now) })
	return lists.Unique(believed, func(b Breach) merge { return merge{b.Lane, b.Repo, rules.Number(b.PR)} })
}
