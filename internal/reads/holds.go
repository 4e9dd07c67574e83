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
	// TakenBy is the lane that took it over, even if the toolkit counts it again. Only brief and show set it.
	TakenBy *ident.Lane `json:"taken_by,omitempty"`
}

func holdsWhere(holds []*finding.Hold, pass func(*finding.Hold) bool) []Hold {
	return lists.Map(lists.Where(holds, pass), func(h *finding.Hold) Hold { return Hold{Hold: h} })
}

// nameTakers fills in TakenBy, once the leftovers have been marked.
func nameTakers(holds []Hold, directories ident.Directories) {
	for i, hold := range holds {
		if hold.IsLeftover() {
			holds[i].TakenBy = new(directories.Present(hold.Register, hold.TakenOver.Lane))
		}
	}
}

// markTakers is mark and then nameTakers, for the open lines among some.
func (v *View) markTakers(ctx context.Context, holds []Hold) error {
	open := lists.Where(holds, func(h Hold) bool { return h.Holds || h.State == rules.Displaced })
	if len(open) == 0 {
		return nil
	}
	err := v.mark(ctx, lists.Map(open, func(h Hold) *finding.Hold { return h.Hold }))
	directories, directoriesErr := v.Directories(ctx)
	nameTakers(holds, directories)
	return cmp.Or(err, directoriesErr)
}

// IsRemnant reports whether only the toolkit takes it for a hold: it is a leftover, or was let go. It needs them marked.
func (h Hold) IsRemnant() bool { return h.Holds && (h.IsLeftover() || h.LetGo) }

// Describe puts the state into words.
func (h Hold) Describe() string {
	switch marks := h.Marks(); {
	case marks != "":
		return h.State + " (" + marks + ")"
	case h.State == rules.Displaced:
		first := lists.Map(lists.First(h.DisplacedBy, fewNames), h.Register.Lane)
		return rules.Displaced + " by " + listFirst(ident.Names(first), h.DisplacedByCount)
	}
	return h.State
}

// Marks lists what is amiss with a hold.
func (h Hold) Marks() string {
	if h.IsRemnant() {
		return Leftover
	}
	mark := func(set bool, word string) string {
		if set {
			return word
		}
		return ""
	}
	return rules.JoinPresent(", ", mark(h.Conflict, InConflict), mark(h.EndedHolder, holderEnded), mark(h.Stale, isStale))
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
