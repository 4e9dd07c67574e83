package reads

import (
	"cmp"
	"context"
	"encoding/json"

	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// Hold is a lane's line on an object, as commands such as `holds` and `who` print it.
type Hold struct {
	*finding.Hold
	// Verdict is the verdict on the object as a whole, such as HELD. Only Who.Ask sets it.
	Verdict string `json:"verdict,omitempty"`
}

// MarshalJSON writes the hold as JSON. If the read is for one register and the hold is in another, it puts that other
// register's name in front of the hold's lanes, as in bo-wip/kiln-1.
func (h Hold) MarshalJSON() ([]byte, error) {
	type fields Hold
	if reg := h.Register; reg.Member != nil && reg != reg.Member {
		label := func(name string) string { return reg.Lane(name).String() }
		h.Hold = new(*h.Hold)
		h.Lane, h.DisplacedBy = label(h.Lane), lists.Map(lists.First(h.DisplacedBy, rules.MaxLanesInJSONList), label)
	}
	return json.Marshal(fields(h))
}

// holdsWhere returns the holds for which pass is true, wrapped for printing.
func holdsWhere(holds []*finding.Hold, pass func(*finding.Hold) bool) []Hold {
	return lists.Map(lists.Where(holds, pass), func(h *finding.Hold) Hold { return Hold{Hold: h} })
}

// UnwrapHolds returns the finding.Hold inside each of the holds.
func UnwrapHolds(holds []Hold) []*finding.Hold {
	return lists.Map(holds, func(h Hold) *finding.Hold { return h.Hold })
}

// Holds asks what is held now. The zero value asks for every hold, and Stale keeps only the stale claims.
type Holds struct {
	Lane, Repo string
	Stale      bool
}

// Ask returns the matching holds, sorted by object. It leaves out the holds that a takeover displaced.
func (q Holds) Ask(ctx context.Context, v *View) (Answer[Hold], error) {
	answer := Answer[Hold]{EmptyMessage: "no hold matches"}
	wanted, err := v.filter(ctx, q.Lane, q.Repo)
	if err != nil {
		return answer, err
	}
	holds, err := v.openHolds(ctx, wanted.lanes)
	answer.Items = holdsWhere(holds, func(h *finding.Hold) bool {
		return h.Holds && (q.Repo != "" || belongsToMember(v.registerFilter(wanted), h.Register)) && wanted.passes(h.PresentLane, h.Repo()) && (h.Stale || !q.Stale)
	})
	if err != nil || len(answer.Items) > 0 {
		return answer, err
	}
	answer.Incomplete = q.Repo != "" && !v.seesAllLinesOn(wanted.repo)
	answer.Notes, err = v.lostLogLineNotes(ctx)
	return answer, cmp.Or(err, v.checkRepoIsKnown(ctx, q.Repo))
}
