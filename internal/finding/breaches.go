package finding

import (
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Breach is a pull request that landed inside another lane's freeze. If it landed inside several freezes, the Breach
// names the oldest.
type Breach struct {
	// Line locates the LANDED, and FreezeLine locates the freeze's HOLD.
	Line, FreezeLine ident.Line
	Lane, FrozenBy   ident.Lane
	Repo, PR, UTC    string
	Epoch            int64
	Reason           string
	// Presumed means that the LANDED and the HOLD do not both name Repo, so the match rests on a presumption.
	Presumed bool
}

// FreezeBreaches is a list of breaches, in the order of their LANDED lines.
type FreezeBreaches []Breach

// NewFreezeBreaches returns a breach for each of the landed pull requests that landed inside another lane's freeze. A
// repeated LANDED of a pull request is no breach.
//
// withinFiles holds the breaches within each register, which were found from the order of the lines in its LANES.md.
// Lines of two registers can be compared only by their stamps, and account supplies the freezes for that. account is
// nil if there is only one register.
func NewFreezeBreaches(registers ident.Registers, landed []*Pull, withinFiles []record.FreezeBreach, account *FreezeAccount) (found FreezeBreaches) {
	byLine := map[ident.Line]Breach{}
	for _, row := range withinFiles {
		reg := registers.Of(row.Source)
		line := reg.Line(register.RegisterPath, row.Ordinal)
		byLine[line] = Breach{
			Line: line, FreezeLine: reg.Line(register.RegisterPath, row.FreezeOrdinal), Lane: reg.Lane(row.Lane), FrozenBy: reg.Lane(row.FrozenBy),
			Repo: row.Repo, PR: row.PR, UTC: record.Value(row.UTC), Epoch: record.Value(row.Epoch), Reason: record.Value(row.Reason), Presumed: row.Presumed != 0,
		}
	}
	timed := lists.Where(landed, func(p *Pull) bool { return p.Merge.When() != nil })
	for mains, pulls := range lists.GroupBy(timed, func(p *Pull) rules.Mains { return p.Merge.Mains }) {
		var freezes []*Freeze
		if account != nil {
			freezes = account.freezesOnMains(mains)
		}
		for _, p := range pulls {
			breach, isBreach := byLine[p.Merge.Line]
			oldest := slices.IndexFunc(freezes, func(freeze *Freeze) bool {
				return freeze.Line == breach.FreezeLine || p.Merge.isInFreezeByStamps(freeze, mains)
			})
			if oldest >= 0 && freezes[oldest].Line != breach.FreezeLine {
				breach, isBreach = p.breachOf(freezes[oldest], mains), true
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
	repo, certain := mains.CommonRepo(freeze.Mains)
	return Breach{
		Line: p.Merge.Line, FreezeLine: freeze.Line, Lane: p.Merge.Lane, FrozenBy: freeze.PresentLane, Repo: repo, PR: p.Number,
		UTC: *stampOf(p.Merge.Epoch), Epoch: *p.Merge.Epoch, Reason: record.Value(freeze.Row.Reason), Presumed: !certain,
	}
}

// isInFreezeByStamps reports whether the stamps put the merge inside a freeze. It is true only for a freeze that
// package rules could not compare with the merge by the order of their lines. That is a freeze in another register, or
// another lane's earlier freeze whose repository has an alias that the merge's register lacks.
func (m *Merge) isInFreezeByStamps(freeze *Freeze, mains rules.Mains) bool {
	if freeze.Row.State != record.Open && *m.Epoch >= record.Value(freeze.Row.ClosedEpoch) || record.Value(freeze.Row.OpenedEpoch) > *m.Epoch {
		return false
	}
	repo, _ := mains.CommonRepo(freeze.Mains)
	began, mergeRegister := rules.FrozenSince(freeze.Row, repo, freeze.Line.Register.SharedAliases), m.Line.Register
	wasNotCompared := freeze.Line.Register != mergeRegister || freeze.PresentLane != m.Lane && freeze.Line.Ordinal < m.Line.Ordinal && mergeRegister.LacksAliasOf(freeze.Repo)
	return wasNotCompared && began != nil && *began <= *m.Epoch
}

// LandedInFreeze returns the breaches, except any whose stamp is too far ahead to be believed.
func (f *Facts) LandedInFreeze() []Breach {
	return lists.Where(f.Breaches, func(b Breach) bool { return f.Believes(b.UTC) })
}

// BreachingLines recognises the LANDED lines that record a breach, both in LANES.md and in the logs.
type BreachingLines struct {
	lines map[ident.Line]bool
	pulls map[laneOnObject]bool
}

// Lines returns the set of LANDED lines that record these breaches.
func (bs FreezeBreaches) Lines() BreachingLines {
	breaching := BreachingLines{map[ident.Line]bool{}, map[laneOnObject]bool{}}
	for _, b := range bs {
		breaching.lines[b.Line], breaching.pulls[laneOnObject{b.Lane, b.Lane.Register.Object(b.Repo + "#" + b.PR).Key}] = true, true
	}
	return breaching
}

// Has reports whether a LANDED line records a breach, given the line's lane and the key of its object. A LANDED in a
// log is matched by its lane and pull request, whatever its stamp, since a pull request lands only once.
func (m BreachingLines) Has(line ident.Line, lane ident.Lane, key string) bool {
	return m.lines[line] || line.File != register.RegisterPath && m.pulls[laneOnObject{lane, key}]
}
