package web

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
)

// apiAnswer is the body of a success. Items is what the command prints with --json.
type apiAnswer struct {
	Source string          `json:"source"`
	Commit *string         `json:"commit"`
	Lag    *int            `json:"lag"`
	Items  json.RawMessage `json:"items"`
	// Registers and LeftOut are those of an answer for all of them.
	Registers []apiRegister   `json:"registers,omitempty"`
	LeftOut   []reads.LeftOut `json:"left_out,omitempty"`
}

type apiRegister struct {
	Source     string `json:"source"`
	Commit     string `json:"commit"`
	IndexedUTC string `json:"indexed_utc"`
	Lag        *int   `json:"lag"`
}

type apiFailure struct {
	Error struct {
		Kind  fault.Kind `json:"kind"`
		Cause string     `json:"cause"`
	} `json:"error"`
}

// apiCall is a read whose parameters have been taken.
type apiCall func(context.Context, *reads.Snapshot) (apiAnswer, error)

const apiReads = "incidents, brief, attention, timeline, show, report, lanes, history, who, holds, landings, worktrees, search, check"

// callFor returns nil for a name that is no read.
func (s *site) callFor(name string, p *parameters) apiCall {
	switch name {
	case "incidents":
		question, withTrees := reads.Incidents{Lane: p.text("lane"), Repo: p.text("repo"), Kind: p.text("kind"), All: p.flag("all")}, p.flag("worktrees")
		return func(ctx context.Context, snapshot *reads.Snapshot) (apiAnswer, error) {
			question.Trees = treesOf(ctx, snapshot, withTrees)
			if withTrees && question.Trees.Err != nil {
				return apiAnswer{}, question.Trees.Err
			}
			return listing(s, question.Ask)(ctx, snapshot)
		}
	case "brief":
		lane, repo, since, withTrees := p.text("q"), p.text("repo"), p.text("since"), p.flag("worktrees")
		return func(ctx context.Context, snapshot *reads.Snapshot) (apiAnswer, error) {
			trees := treesOf(ctx, snapshot, withTrees)
			if lane == "" {
				return encoding(s, reads.Lead{Repo: repo, Since: since, Trees: trees}.Ask, asObject)(ctx, snapshot)
			}
			return encoding(s, reads.Brief{Lane: lane, Repo: repo, Since: since, Trees: trees}.Ask, asObject)(ctx, snapshot)
		}
	case "attention":
		return listing(s, reads.Attention{Lane: p.text("lane"), Repo: p.text("repo"), Kind: p.text("kind")}.Ask)
	case "timeline":
		return listing(s, p.timeline().Ask)
	case "show":
		return encoding(s, reads.Show{What: p.argument()}.Ask, asObject)
	case "report":
		return listing(s, p.report().Ask)
	case "lanes":
		return listing(s, reads.Lanes{Repo: p.text("repo"), Workstation: p.text("ws"), State: p.text("state"), Closed: p.flag("closed")}.Ask)
	case "history":
		return listing(s, reads.History{
			Lane: p.text("q"), Repo: p.text("repo"), All: p.flag("all"), Since: p.text("since"), EveryVerb: p.flag("every-verb"),
		}.Ask)
	case "who":
		return listing(s, reads.Who{Object: p.argument()}.Ask)
	case "holds":
		return listing(s, reads.Holds{Lane: p.text("lane"), Repo: p.text("repo"), Stale: p.flag("stale")}.Ask)
	case "landings":
		return listing(s, reads.Landings{Repo: p.text("repo")}.Ask)
	case "worktrees":
		return worktreesCall(reads.Worktrees{Lane: p.text("q")})
	case "search":
		return listing(s, reads.Search{Words: strings.Fields(p.argument() + " " + strings.Join(p.Values["q"], " ")), Lane: p.text("lane")}.Ask)
	case "check":
		return listing(s, reads.Check{}.Ask)
	}
	return nil
}

// treesOf is nil unless they are wanted.
func treesOf(ctx context.Context, snapshot *reads.Snapshot, wanted bool) *reads.Trees {
	if !wanted {
		return nil
	}
	answer, err := reads.Worktrees{}.AskSnapshot(ctx, snapshot)
	return &reads.Trees{Items: answer.Items, Err: err}
}

func asArray[T any](items []T) ([]byte, error) { return json.Marshal(append([]T{}, items...)) }

func asObject[T any](items []T) ([]byte, error) { return json.Marshal(items[0]) }

func listing[T any](s *site, question reads.Question[T]) apiCall {
	return encoding(s, question, asArray)
}

func encoding[T any](s *site, question reads.Question[T], encode func([]T) ([]byte, error)) apiCall {
	return func(ctx context.Context, snapshot *reads.Snapshot) (apiAnswer, error) {
		view, err := snapshot.Named(ctx, s.Settings)
		if err != nil {
			return apiAnswer{}, err
		}
		view.Widen = nil // the API has no notes
		answer, err := reads.AskIndexed(ctx, view, question)
		if err == nil && answer.Incomplete && len(answer.Items) == 0 {
			err = fault.Wiped.Errorf("UNKNOWN: the registers that answered have nothing, and %s needs a sync", answer.Origin.LeftOut[0].Source)
		}
		if err != nil {
			return apiAnswer{}, err
		}
		items, err := encode(answer.Items)
		origin := answer.Origin
		body := apiAnswer{Source: origin.Source, Commit: record.NullIfEmpty(origin.Commit), Lag: origin.Lag, Items: items, LeftOut: origin.LeftOut}
		for _, each := range origin.Registers {
			body.Registers = append(body.Registers, apiRegister{each.Source, each.Commit, each.IndexedUTC, each.Lag})
		}
		return body, err
	}
}

// worktreesCall names every inventory as its source. They have no commit.
func worktreesCall(question reads.Worktrees) apiCall {
	return func(ctx context.Context, snapshot *reads.Snapshot) (apiAnswer, error) {
		answer, err := question.AskSnapshot(ctx, snapshot)
		if err != nil {
			return apiAnswer{}, err
		}
		var sources []string
		for _, inventory := range answer.Origin.Inventories {
			sources = append(sources, inventory.Source)
		}
		items, err := asArray(answer.Items)
		return apiAnswer{Source: strings.Join(sources, ", "), Items: items}, err
	}
}

func (s *site) api(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	answer, err := s.answerAPI(r)
	if err == nil {
		_ = json.NewEncoder(w).Encode(answer) // the client has gone
		return
	}
	var failure apiFailure
	failure.Error.Kind, failure.Error.Cause = fault.KindOf(err), err.Error()
	w.WriteHeader(statusOf(r, err))
	_ = json.NewEncoder(w).Encode(failure) // the client has gone
}

func (s *site) answerAPI(r *http.Request) (answer apiAnswer, _ error) {
	values, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return answer, fault.BadInput.Errorf("the parameters are not URL-encoded: %w; write # as %%23", err)
	}
	name, given := r.PathValue("read"), &parameters{Values: values}
	call := s.callFor(name, given)
	if call == nil {
		return answer, fault.NotFound.Errorf("there is no read called %s; the reads are %s", name, apiReads)
	}
	given.flag("index") // these two are what the API always does
	given.flag("json")
	index, err := s.Index.Named(given.text("source"))
	if err != nil {
		return answer, fault.BadInput.Errorf("%w", err)
	}
	if err := given.check(); err != nil {
		return answer, err
	}
	turns := s.pages
	if name == "search" || name == "history" { // these can read every line
		turns = s.searches
	}
	err = turns.read(r.Context(), index, func(ctx context.Context, snapshot *reads.Snapshot) (err error) {
		answer, err = call(ctx, snapshot)
		return err
	})
	return answer, err
}
