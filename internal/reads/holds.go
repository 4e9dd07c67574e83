package reads

import (
	"cmp"
	"context"
	"encoding/json"

	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// Hold is a finding.Hold as the reads print it.
type Hold struct {
	*finding.Hold
	// Verdict is that of the whole object. Only who sets it.
	Verdict string `json:"verdict,omitempty"`
}

// MarshalJSON labels the lanes of another register than the member's, which the line has as bare names.
func (h Hold) MarshalJSON() ([]byte, error) {
	type fields Hold
	if in := h.Register; in.Member != nil && in != in.Member {
		label := func(name string) string { return in.Lane(name).String() }
		h.Hold = new(*h.Hold)
		h.Lane, h.DisplacedBy = label(h.Lane), lists.Map(lists.First(h.DisplacedBy, rules.MostPrinted), label)
	}
	return json.Marshal(fields(h))
}

func holdsWhere(holds []*finding.Hold, pass func(*finding.Hold) bool) []Hold {
	return lists.Map(lists.Where(holds, pass), func(h *finding.Hold) Hold { return Hold{Hold: h} })
}

// LinesOf returns the lines behind some holds.
func LinesOf(holds []Hold) []*finding.Hold {
	return lists.Map(holds, func(h Hold) *finding.Hold { return h.Hold })
}

// Holds asks what is held now. The zero value is everything.
type Holds struct {
	Lane, Repo string
	Stale      bool
}

// Ask is a Question.
func (q Holds) Ask(ctx context.Context, v *View) (Answer[Hold], error) {
	answer := Answer[Hold]{Nothing: "no hold matches"}
	wanted, err := v.filter(ctx, q.Lane, q.Repo)
	if err != nil {
		return answer, err
	}
	holds, err := v.openHolds(ctx, wanted.lanes)
	answer.Items = holdsWhere(holds, func(h *finding.Hold) bool {
		return h.Holds && (q.Repo != "" || isOf(v.memberFor(wanted), h.Register)) && wanted.passes(h.PresentLane, h.Repo()) && (h.Stale || !q.Stale)
	})
	if err != nil || len(answer.Items) > 0 {
		return answer, err
	}
	answer.Incomplete = q.Repo != "" && !v.seesAllOf(wanted.repo)
	answer.Notes, err = v.doubtHolds(ctx)
	return answer, cmp.Or(err, v.checkRepo(ctx, q.Repo))
}
