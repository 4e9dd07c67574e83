package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"lanes-index/internal/command"
	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/record"
	"lanes-index/internal/store"
)

// apiAnswer is the body of a success. Items is what the command prints with --json.
type apiAnswer struct {
	Source string          `json:"source"`
	Commit *string         `json:"commit"`
	Lag    *int            `json:"lag"`
	Items  json.RawMessage `json:"items"`
	// Registers are those of the team's view, and LeftOut those that it or a member's view lacks.
	Registers []apiRegister   `json:"registers,omitempty"`
	LeftOut   []reads.LeftOut `json:"left_out,omitempty"`
	// OutOfTouch has those whose rows are in the answer, and may lack what has been written lately.
	OutOfTouch []reads.LeftOut `json:"out_of_touch,omitempty"`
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

// apiAsker is the API's command.Asker.
type apiAsker struct {
	*open.Snapshot
	settings reads.Settings
	ownLines bool
}

func (a apiAsker) Ask(ctx context.Context, question command.Question) (command.Reply, error) {
	openView := a.OpenView
	if a.ownLines {
		openView = a.OwnLines
	}
	view, err := openView(ctx, a.settings)
	if err != nil {
		return command.Reply{}, err
	}
	reply, origin, err := open.AskIndexed(ctx, view, question)
	reply.Origin = origin
	if err == nil && reply.Incomplete && reply.Empty {
		err = fault.Wiped.Errorf("UNKNOWN: the registers that answered have nothing, and %s", cmp.Or(origin.LeftOutNote(), "a repository alias is another here than in the index"))
	}
	return reply, err
}

func (a apiAsker) Trees(ctx context.Context) (*reads.Trees, error) {
	return a.Snapshot.Trees(ctx), nil
}

// bodyOf names every inventory as the source of an answer about worktrees. They have no commit.
func bodyOf(reply command.Reply) (apiAnswer, error) {
	origin := reply.Origin
	inventories := lists.Map(origin.Inventories, func(p store.Provenance) string { return p.Source })
	items, err := json.Marshal(reply.JSON)
	return apiAnswer{
		Source: cmp.Or(origin.Source, strings.Join(inventories, ", ")), Commit: record.NullIfEmpty(origin.Commit), Lag: origin.Lag, Items: items,
		Registers: lists.Map(origin.Registers, func(each open.Origin) apiRegister {
			return apiRegister{each.Source, each.Commit, each.IndexedUTC, each.Lag}
		}),
		LeftOut:    lists.Where(origin.LeftOut, func(left reads.LeftOut) bool { return !left.OutOfTouch }),
		OutOfTouch: lists.Where(origin.LeftOut, func(left reads.LeftOut) bool { return left.OutOfTouch }),
	}, err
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
	read, found := command.Find(r.PathValue("read"))
	if !found {
		names := lists.Map(command.Reads, func(read command.Read) string { return read.Name })
		return answer, fault.NotFound.Errorf("there is no read called %s; the reads are %s", r.PathValue("read"), strings.Join(names, ", "))
	}
	flags, given := read.New(), &parameters{Values: values}
	given.fill(flags)
	given.flag("index") // these two are what the API always does
	given.flag("json")
	index, err := s.Index.WithSource(given.text("source"))
	if err != nil {
		return answer, fault.BadInput.Errorf("%w", err)
	}
	if err := given.check(); err != nil {
		return answer, err
	}
	turns := s.pages
	if read.Heavy {
		turns = s.searches
	}
	err = turns.read(r.Context(), index, func(ctx context.Context, snapshot *open.Snapshot) error {
		reply, err := flags.Ask(ctx, apiAsker{snapshot, s.Settings, read.OwnLines})
		if given.Has("source") && errors.Is(err, open.ErrAbsent) {
			return fault.NotFound.Errorf("%s", err.Error())
		}
		if err == nil {
			answer, err = bodyOf(reply)
		}
		return err
	})
	return answer, err
}
