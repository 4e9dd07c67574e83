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

// apiAnswer is the JSON body of a successful API response. Items is what the same command prints with --json.
type apiAnswer struct {
	Source string          `json:"source"`
	Commit *string         `json:"commit"`
	Lag    *int            `json:"lag"`
	Items  json.RawMessage `json:"items"`
	// Registers lists the registers that an answer for the whole team covers. LeftOut lists the registers that the
	// answer should cover and does not, because their rows cannot be read.
	Registers []apiRegister   `json:"registers,omitempty"`
	LeftOut   []reads.LeftOut `json:"left_out,omitempty"`
	// OutOfTouch lists the registers whose rows are in the answer but may lack recent lines.
	OutOfTouch []reads.LeftOut `json:"out_of_touch,omitempty"`
}

// apiRegister says how current one register of an API answer is.
type apiRegister struct {
	Source     string `json:"source"`
	Commit     string `json:"commit"`
	IndexedUTC string `json:"indexed_utc"`
	Lag        *int   `json:"lag"`
}

// apiFailure is the JSON body of a failed API response.
type apiFailure struct {
	Error struct {
		Kind  fault.Kind `json:"kind"`
		Cause string     `json:"cause"`
	} `json:"error"`
}

// apiAsker implements command.Asker for the API. It answers questions from one snapshot of the index.
type apiAsker struct {
	*open.Snapshot
	settings reads.Settings
	// memberOnly means that a question about one register loads that register alone, without the rest of its team.
	memberOnly bool
}

func (a apiAsker) Ask(ctx context.Context, question command.Question) (command.Reply, error) {
	openView := a.OpenView
	if a.memberOnly {
		openView = a.OpenOwnLinesView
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

func (a apiAsker) AllWorktrees(ctx context.Context) (*reads.Trees, error) {
	return a.Snapshot.AllWorktrees(ctx), nil
}

// newAPIAnswer turns a read's reply into a response body. An answer about worktrees names every inventory as its
// source, and has no commit.
func newAPIAnswer(reply command.Reply) (apiAnswer, error) {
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

func (s *site) serveAPI(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	answer, err := s.answerAPI(r)
	if err == nil {
		_ = json.NewEncoder(w).Encode(answer) // An error means that the client has gone.
		return
	}
	var failure apiFailure
	failure.Error.Kind, failure.Error.Cause = fault.KindOf(err), err.Error()
	w.WriteHeader(httpStatusOf(r, err))
	_ = json.NewEncoder(w).Encode(failure) // An error means that the client has gone.
}

// answerAPI runs the read that the request's path names, with the query parameters as its flags.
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
	flags, params := read.New(), &queryParameters{Values: values}
	params.fillFlags(flags)
	// The parameters index and json are accepted and ignored, since the API always behaves as if both were set.
	params.boolean("index")
	params.boolean("json")
	index, err := s.Index.WithSource(params.text("source"))
	if err != nil {
		return answer, fault.BadInput.Errorf("%w", err)
	}
	if err := params.validate(); err != nil {
		return answer, err
	}
	readQueue := s.pageQueue
	if read.Heavy {
		readQueue = s.searchQueue
	}
	err = readQueue.withSnapshot(r.Context(), index, func(ctx context.Context, snapshot *open.Snapshot) error {
		reply, err := flags.Ask(ctx, apiAsker{snapshot, s.Settings, read.OwnLines})
		if params.Has("source") && errors.Is(err, open.ErrRegisterAbsent) {
			return fault.NotFound.Errorf("%s", err.Error())
		}
		if err == nil {
			answer, err = newAPIAnswer(reply)
		}
		return err
	})
	return answer, err
}
