package sync

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/deadline"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// ownersOfPass holds what a sync knows about who owns each lane, for one reading of the register.
type ownersOfPass struct {
	lookups *ownerLookups
	// rowText maps each folded lane name to the text of the lane's rows in LANES.md and the archive.
	rowText map[string]string
	// known maps a lane to its stored owner, if that owner still holds because the lane's rows are unchanged.
	known map[string]string
}

// startOwnerCalls starts a call to the toolkit for each lane whose owner is not known. If all is set, it asks about
// every lane.
func (l *ownerLookups) startOwnerCalls(lanes, stored []record.Lane, all bool) ownersOfPass {
	owners := ownersOfPass{l, rowTextByLane(lanes), make(map[string]string, len(stored))}
	before := rowTextByLane(stored)
	for _, lane := range stored {
		name, owner := record.Value(lane.Lane), record.Value(lane.Owner)
		key := register.Fold(name)
		if rows, stays := owners.rowText[key]; stays && rows == before[key] && owner != "" && owner != record.UnknownOwner {
			owners.known[name] = owner
		}
	}
	if l.helper == "" {
		if all {
			l.keptWithoutHelper = len(owners.known)
		}
		return owners
	}
	var due []*ownerQuestion
	for _, lane := range lanes {
		name := *lane.Lane
		rows, earlier := owners.rowText[register.Fold(name)], l.questions[name]
		// A lane never has two calls at once. If its rows change during a call, it is asked about again after that
		// call.
		outdated := earlier != nil && earlier.rowText != rows && earlier.confirmed
		if outdated || earlier == nil && (all || owners.known[name] == "") {
			l.questions[name] = &ownerQuestion{lane: name, rowText: rows, askedAt: time.Now(), done: make(chan struct{})}
			due = append(due, l.questions[name])
		}
	}
	l.startCalls(due)
	return owners
}

// setOwners sets each lane's owner. It returns the questions to the toolkit that are finished with once these lanes are
// written.
func (o ownersOfPass) setOwners(lanes []record.Lane) (finished []*ownerQuestion) {
	mustAskAgain := map[*ownerQuestion]bool{}
	for i, lane := range lanes {
		owner := cmp.Or(o.known[*lane.Lane], record.UnknownOwner)
		switch q := o.lookups.questions[*lane.Lane]; {
		case q == nil || !q.confirmed:
		case q.rowText != o.rowText[register.Fold(*lane.Lane)]:
			mustAskAgain[q] = true
		case q.err == nil:
			owner = q.owner
		case errors.Is(q.err, deadline.ErrPassed): // A timeout is no reason to forget an owner.
			q.keptOwner = owner != record.UnknownOwner
		default:
			owner = record.UnknownOwner
		}
		lanes[i].Owner = &owner
	}
	for _, q := range o.lookups.questions {
		if q.confirmed && !mustAskAgain[q] {
			finished = append(finished, q)
		}
	}
	return finished
}

// rowTextByLane maps each folded lane name to the joined text of the lane's rows in LANES.md and the archive. The rows
// are sorted, because moving a row does not change the lane's owner.
func rowTextByLane(lanes []record.Lane) map[string]string {
	rows := make(map[string][]string, len(lanes))
	for _, lane := range lanes {
		key := register.Fold(record.Value(lane.Lane))
		rows[key] = append(rows[key], record.Value(lane.RowText))
	}
	texts := make(map[string]string, len(rows))
	for key, laneRows := range rows {
		slices.Sort(laneRows)
		texts[key] = strings.Join(laneRows, "\n")
	}
	return texts
}
