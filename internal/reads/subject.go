package reads

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// These are the values of Subject.Type.
const (
	LaneSubject   = "lane"
	RepoSubject   = "repo"
	ObjectSubject = "object"
	// SessionSubject is used only when the typed start of a session's id fits several lanes. If it fits one lane, the
	// subject is that lane.
	SessionSubject = "session"
)

// Subject is the lane, repository, object or session that a typed word stands for.
type Subject struct {
	Register *ident.Register `json:"source,omitzero"`
	Type     string          `json:"type"`
	Name     string          `json:"name"`
	// Session is the session id or prefix by which the lanes were found. It is empty if they were found by name.
	Session string `json:"session,omitempty"`
	// Lanes lists every lane that the typed word fits.
	Lanes []ident.Lane `json:"-"`
}

// Title returns the subject's name as it is shown to a person.
func (s Subject) Title() string {
	if s.Type == LaneSubject {
		return s.Lanes[0].String()
	}
	return s.Name
}

func laneSubject(lanes ...ident.Lane) Subject {
	return Subject{Register: lanes[0].Register, Type: LaneSubject, Name: lanes[0].InJSON(lanes[0].Register), Lanes: lanes}
}

func (v *View) repoSubject(ctx context.Context, typed string) (Subject, error) {
	repo, err := v.RepoName(typed)
	return Subject{Register: v.soleRegisterOrAll(), Type: RepoSubject, Name: repo}, cmp.Or(err, v.checkRepoIsKnown(ctx, typed))
}

// shortestSessionPrefix is the fewest characters that can be taken for the start of a session's id.
const shortestSessionPrefix = 8

// IdentifySubject returns what a typed word stands for. It tries the word as a lane, an object, a repository and a
// session, in that order.
func (v *View) IdentifySubject(ctx context.Context, typed string) (Subject, error) {
	typed = register.Sanitize(strings.TrimSpace(typed))
	directories, err := v.Directories(ctx)
	if err != nil {
		return Subject{}, err
	}
	if lanes := v.lanesWithRowOrLog(directories, strings.TrimPrefix(typed, register.LanePrefix)); len(lanes) > 0 {
		return laneSubject(lanes...), nil
	}
	if object, err := v.parseTypedObject(typed); err != nil || object.CanBeHeld() {
		return Subject{Register: v.soleRegisterOrAll(), Type: ObjectSubject, Name: object.Name}, err
	}
	hasLabel := slices.ContainsFunc(v.Registers, func(r *ident.Register) bool { return r.Unlabel(typed) != typed })
	if strings.Contains(typed, "/") || v.Registers.Has(typed) {
		subject, err := v.repoSubject(ctx, typed)
		if !hasLabel || fault.KindOf(err) != fault.NotFound {
			return subject, err
		}
	}
	lanes, err := v.lanesOfSession(ctx, register.Fold(typed))
	switch {
	case err != nil:
		return Subject{}, err
	case len(lanes) == 1:
		subject := laneSubject(lanes...)
		subject.Session = typed
		return subject, nil
	case len(lanes) > 1:
		return Subject{Register: v.soleRegisterOrAll(), Type: SessionSubject, Name: typed, Session: typed, Lanes: lanes}, nil
	}
	return Subject{}, unknownNameError("lane, repository or session", typed, v.laneSuggestions(directories, typed),
		"give a lane, owner/repo, owner/repo#12, or 8 or more characters of a session's id")
}

// lanesOfSession returns the lanes whose log or row has a session id that starts with prefix, sorted by name. It
// returns nil if the prefix is too short. A member's view returns only the member's lanes.
func (v *View) lanesOfSession(ctx context.Context, prefix string) ([]ident.Lane, error) {
	// A session that was pasted from a log line ends in @workstation.
	prefix, _, _ = strings.Cut(prefix, "@")
	if len(prefix) < shortestSessionPrefix || !register.IsLaneName(prefix) {
		return nil, nil
	}
	directories, err := v.Directories(ctx)
	if err != nil {
		return nil, err
	}
	sessions, err := v.Rows.Sessions(ctx, prefix)
	if err != nil {
		return nil, err
	}
	lanes := lists.Distinct(sessions, func(row record.LaneSession) ident.Lane { return v.Registers.Of(row.Source).Lane(row.Lane) })
	roster, err := v.Rows.Roster(ctx)
	for _, row := range roster.Lanes {
		var ids []string
		// A damaged list of ids is treated as naming no session.
		_ = json.Unmarshal([]byte(record.Value(row.SessionIDs)), &ids)
		if slices.ContainsFunc(ids, func(id string) bool { return strings.HasPrefix(id, prefix) }) {
			lanes = append(lanes, directories.Present(v.Registers.Of(row.Source), record.Value(row.Lane)))
		}
	}
	lanes = lists.Where(lanes, func(lane ident.Lane) bool { return belongsToMember(v.Member, lane.Register) })
	slices.SortFunc(lanes, ident.Lane.Compare)
	return slices.Compact(lanes), err
}

// notAnObjectError returns the error for typed text that is not an object. The error says what the text names instead,
// and which objects may have been meant.
func (v *View) notAnObjectError(ctx context.Context, typed string) error {
	typed = strings.TrimSpace(typed)
	clause, candidates, err := v.candidateObjects(ctx, typed)
	if err != nil {
		return err
	}
	message := fmt.Sprintf("%s is not an object%s; type owner/repo#12, owner/repo:openspec/changes/<name> or a GitHub URL", typed, clause)
	if len(candidates) > 0 {
		slices.Sort(candidates)
		message += ". Candidates: " + JoinFirstFew(slices.Compact(candidates), 10)
	}
	return fault.NotFound.Errorf("%s", message)
}

// candidateObjects returns the objects to suggest when typed is not an object. For a number, they are the objects with
// that number. For a lane or a repository, they are the objects held by that lane or in that repository. clause
// continues the message "… is not an object", as in " but a lane".
func (v *View) candidateObjects(ctx context.Context, typed string) (clause string, objects []string, _ error) {
	number := typed[strings.LastIndex(typed, "#")+1:]
	if register.IsDigits(number) {
		objects, err := v.objectsNumbered(ctx, number)
		if err != nil || len(objects) > 0 || strings.Contains(typed, "#") {
			return "", objects, err
		}
	}
	subject, err := v.IdentifySubject(ctx, strings.TrimPrefix(typed, register.LanePrefix))
	if fault.KindOf(err) == fault.NotFound {
		return "", nil, nil
	} else if err != nil {
		return "", nil, err
	}
	holds, err := v.openHolds(ctx, nil)
	held := lists.Where(holds, func(h *finding.Hold) bool {
		return h.Holds && (slices.Contains(subject.Lanes, h.PresentLane) || subject.Type == RepoSubject && h.Repo() == subject.Name)
	})
	switch {
	case subject.Type == RepoSubject:
		clause = " but a repository"
	case subject.Session != "":
		clause = " but a session of " + strings.Join(ident.Names(subject.Lanes), ", ")
	case subject.Type == LaneSubject:
		clause = " but a lane"
	default:
		return "", nil, err
	}
	return clause + " (see `lanes-index show`)", lists.Distinct(held, func(h *finding.Hold) string { return h.Object }), err
}

// objectsNumbered returns the keys of the issues and pull requests, in any repository, that have the given number and
// at least one event.
func (v *View) objectsNumbered(ctx context.Context, number string) ([]string, error) {
	repos, err := v.Rows.KnownRepos(ctx)
	if err != nil {
		return nil, err
	}
	keys := lists.Distinct(repos, func(repo string) string { return rules.ParseObject(repo+"#"+number, v.Registers).Key })
	events, err := v.Rows.EventsOn(ctx, keys, rules.AllTime.Since, nil)
	return lists.Distinct(events, func(event record.Event) string { return *event.ObjectKey }), err
}
