package reads

import (
	"cmp"
	"context"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// Hold is a finding.Hold as the reads print it.
type Hold struct {
	*finding.Hold
	// Verdict is that of the whole object. Only who sets it.
	Verdict string `json:"verdict,omitempty"`
	// TakenBy is the lane that took it over, even if the toolkit counts it again. Only brief sets it.
	TakenBy *ident.Lane `json:"taken_by,omitempty"`
}

func holdsWhere(holds []*finding.Hold, pass func(*finding.Hold) bool) []Hold {
	return lists.Map(lists.Where(holds, pass), func(h *finding.Hold) Hold { return Hold{Hold: h} })
}

// Describe puts the state into words.
func (h Hold) Describe() string {
	switch marks := h.Marks(); {
	case marks != "":
		return h.State + " (" + marks + ")"
	case h.State == rules.Displaced:
		first := lists.Map(lists.First(h.DisplacedBy, fewNames), h.Register.Lane)
		return rules.Displaced + " by " + listFirst(ident.Names(first), len(h.DisplacedBy))
	}
	return h.State
}

// Marks lists what is amiss with a hold.
func (h Hold) Marks() string {
	mark := func(set bool, word string) string {
		if set {
			return word
		}
		return ""
	}
	return rules.JoinPresent(", ", mark(h.Conflict, "conflict"), mark(h.EndedHolder, "holder ended"), mark(h.Stale, "stale"))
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
