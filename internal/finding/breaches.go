package finding

import (
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Breach is a pull request that landed inside another lane's freeze. It names the oldest such freeze.
type Breach struct {
	// Line is that of the LANDED.
	Line, FreezeLine ident.Line
	Lane, FrozenBy   ident.Lane
	Repo, PR, UTC    string
	Epoch            int64
	Reason           string
	// Presumed means that the two lines do not name Repo alike.
	Presumed bool
}

// Breaches are in the order of their lines.
type Breaches []Breach

// NewBreaches takes the pull requests that have landed, and keeps those that did so in a freeze. A further LANDED of one is no breach.
//
// Each register's rules have compared the lines of its own file by their places, and withinFiles is what they found.
// Between two files only the stamps can tell, which takes the account of the freezes. It is nil for one register.
func NewBreaches(registers ident.Registers, landed []*Pull, withinFiles []record.FreezeBreach, account *FreezeAccount) (found Breaches) {
	byLine := map[ident.Line]Breach{}
	for _, row := range withinFiles {
		own := registers.Of(row.Source)
		line := own.Line(register.RegisterPath, row.Ordinal)
		byLine[line] = Breach{
			Line: line, FreezeLine: own.Line(register.RegisterPath, row.FreezeOrdinal), Lane: own.Lane(row.Lane), FrozenBy: own.Lane(row.FrozenBy),
			Repo: row.Repo, PR: row.PR, UTC: record.Value(row.UTC), Epoch: record.Value(row.Epoch), Reason: record.Value(row.Reason), Presumed: row.Presumed != 0,
		}
	}
	timed := lists.Where(landed, func(p *Pull) bool { return p.Merge.When() != nil })
	for mains, pulls := range lists.GroupBy(timed, func(p *Pull) rules.Mains { return p.Merge.Mains }) {
		var freezes []*Freeze
		if account != nil {
			freezes = account.meeting(mains)
		}
		for _, p := range pulls {
			breach, isBreach := byLine[p.Merge.Line]
			at := slices.IndexFunc(freezes, func(freeze *Freeze) bool { return freeze.Line == breach.FreezeLine || p.Merge.liesIn(freeze, mains) })
			if at >= 0 && freezes[at].Line != breach.FreezeLine {
				breach, isBreach = p.breachOf(freezes[at], mains), true
			}
			if isBreach {
				found = append(found, breach)
			}
		}
	}
	slices.SortFunc(found, func(a, b Breach) int { return a.Line.Compare(b.Line) })
	return found
}

func (p *Pull) breachOf(freeze *Freeze, mains rules.Mains) Breach {
	repo, certain := mains.Meet(freeze.Mains)
	return Breach{
		Line: p.Merge.Line, FreezeLine: freeze.Line, Lane: p.Merge.Lane, FrozenBy: freeze.PresentLane, Repo: repo, PR: p.Number,
		UTC: *stampOf(p.Merge.Epoch), Epoch: *p.Merge.Epoch, Reason: record.Value(freeze.Row.Reason), Presumed: !certain,
	}
}

// liesIn goes by the stamps. It is only for a freeze that the register's rules have not compared it with: one of another register,
// or an earlier one of another lane that a missing alias may have hidden.
func (m *Merge) liesIn(freeze *Freeze, mains rules.Mains) bool {
	if freeze.Row.State != record.Open && *m.Epoch >= record.Value(freeze.Row.ClosedEpoch) || record.Value(freeze.Row.OpenedEpoch) > *m.Epoch {
		return false
	}
	repo, _ := mains.Meet(freeze.Mains)
	began, own := rules.FrozenSince(freeze.Row, repo, freeze.Line.Register.Shared), m.Line.Register
	wasNotCompared := freeze.Line.Register != own || freeze.PresentLane != m.Lane && freeze.Line.Ordinal < m.Line.Ordinal && own.LacksAliasOf(freeze.Repo)
	return wasNotCompared && began != nil && *began <= *m.Epoch
}

// LandedInFreeze leaves out a breach that is stamped far ahead.
func (f *Facts) LandedInFreeze() []Breach {
	return lists.Where(f.Breaches, func(b Breach) bool { return f.Believes(b.UTC) })
}

// BreachingLines tells the LANDED lines that stand for a breach, in LANES.md and in the logs.
type BreachingLines struct {
	lines map[ident.Line]bool
	pulls map[stake]bool
}

// Lines returns those of the breaches.
func (bs Breaches) Lines() BreachingLines {
	m := BreachingLines{map[ident.Line]bool{}, map[stake]bool{}}
	for _, b := range bs {
		m.lines[b.Line], m.pulls[stake{b.Lane, b.Lane.Register.Object(b.Repo + "#" + b.PR).Key}] = true, true
	}
	return m
}

// Has takes a LANDED line, its lane and the key of its object. A pull request lands once, so the line in the lane's log
// tells of the same landing as the one in LANES.md, however far apart their stamps are.
func (m BreachingLines) Has(line ident.Line, lane ident.Lane, key string) bool {
	return m.lines[line] || line.File != register.RegisterPath && m.pulls[stake{lane, key}]
}
