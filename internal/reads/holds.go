package reads

import (
	"cmp"
	"context"

	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
)

// Hold is a finding.Hold as the reads print it.
type Hold struct {
	*finding.Hold
	// Verdict is that of the whole object. Only who sets it.
	Verdict string `json:"verdict,omitempty"`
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
		return h.Holds && wanted.passes(h.PresentLane, h.Repo()) && (h.Stale || !q.Stale)
	})
	if err != nil || len(answer.Items) > 0 {
		return answer, err
	}
	answer.Notes, err = v.doubtHolds(ctx)
	return answer, cmp.Or(err, v.checkRepo(ctx, q.Repo))
}
