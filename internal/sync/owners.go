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

// ownersOfPass is what one pass knows of its lanes' owners.
type ownersOfPass struct {
	lookups *ownerLookups
	rows    map[string]string // the text of each folded lane's rows
	// known has the stored owners that still hold, since their lanes' rows are unchanged.
	known map[string]string
}

// ask puts a question for each lane whose owner is not known or, with all, for every lane.
func (l *ownerLookups) ask(lanes, stored []record.Lane, all bool) ownersOfPass {
	owners := ownersOfPass{l, rowTexts(lanes), make(map[string]string, len(stored))}
	before := rowTexts(stored)
	for _, lane := range stored {
		name, owner := record.Value(lane.Lane), record.Value(lane.Owner)
		key := register.Fold(name)
		if rows, stays := owners.rows[key]; stays && rows == before[key] && owner != "" && owner != record.UnknownOwner {
			owners.known[name] = owner
		}
	}
	if l.helper == "" {
		if all {
			l.keptWithoutHelper = len(owners.known)
		}
		return owners
	}
	var due []*question
	for _, lane := range lanes {
		name := *lane.Lane
		rows, earlier := owners.rows[register.Fold(name)], l.questions[name]
		// A lane never has two calls at once. If its rows change under one, it is asked about again afterwards.
		outdated := earlier != nil && earlier.rows != rows && earlier.confirmed
		if outdated || earlier == nil && (all || owners.known[name] == "") {
			l.questions[name] = &question{lane: name, rows: rows, asked: time.Now(), done: make(chan struct{})}
			due = append(due, l.questions[name])
		}
	}
	l.start(due)
	return owners
}

// fill sets each lane's owner. It returns the questions that need no further pass once these lanes are written.
func (o ownersOfPass) fill(lanes []record.Lane) (finished []*question) {
	again := map[*question]bool{}
	for i, lane := range lanes {
		owner := cmp.Or(o.known[*lane.Lane], record.UnknownOwner)
		switch q := o.lookups.questions[*lane.Lane]; {
		case q == nil || !q.confirmed:
		case q.rows != o.rows[register.Fold(*lane.Lane)]:
			again[q] = true
		case q.err == nil:
			owner = q.owner
		case errors.Is(q.err, deadline.ErrPassed): // silence is no reason to forget an owner
			q.keptOwner = owner != record.UnknownOwner
		default:
			owner = record.UnknownOwner
		}
		lanes[i].Owner = &owner
	}
	for _, q := range o.lookups.questions {
		if q.confirmed && !again[q] {
			finished = append(finished, q)
		}
	}
	return finished
}

// rowTexts joins each folded lane's rows, sorted, since moving a row does not change its owner.
func rowTexts(lanes []record.Lane) map[string]string {
	rows := make(map[string][]string, len(lanes))
	for _, lane := range lanes {
		key := register.Fold(record.Value(lane.Lane))
		rows[key] = append(rows[key], record.Value(lane.RowText))
	}
	texts := make(map[string]string, len(rows))
	for key, own := range rows {
		slices.Sort(own)
		texts[key] = strings.Join(own, "\n")
	}
	return texts
}
