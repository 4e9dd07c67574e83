package reads

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Incidents asks what somebody has to do, most pressing first.
type Incidents struct {
	Lane, Repo, Kind string
	// All lists the tidy ones too.
	All bool
	// Trees, if it is not nil, is where to look for unsaved work.
	Trees *Trees
}

// Trees is the worktrees, or why they could not be read.
type Trees struct {
	Items []Worktree
	Err   error
}

// IncidentKinds spells the kinds.
func IncidentKinds() []string {
	return lists.Distinct(incident.Kinds, func(kind incident.Kind) string { return string(kind) })
}

const breachesLast = 24 * time.Hour

// Ask is a Question.
func (q Incidents) Ask(ctx context.Context, v *View) (Answer[incident.Incident], error) {
	answer := Answer[incident.Incident]{merge: q.merge, elsewhere: q.countElsewhere(v)}
	if q.Kind != "" && !slices.Contains(IncidentKinds(), q.Kind) {
		return answer, fault.BadInput.Errorf("%w", unknown("kind", q.Kind, IncidentKinds(), "the kinds are "+strings.Join(IncidentKinds(), ", ")))
	}
	lane, err := v.laneName(ctx, q.Lane)
	if err != nil {
		return answer, err
	}
	facts, err := v.facts(ctx, lane, v.Now.Add(-breachesLast), q.Trees)
	if err != nil {
		return answer, err
	}
	answer.Items, answer.Notes = q.among(incident.Find(facts), lane, v.repoName(q.Repo))
	answer.Notes = append(answer.Notes, v.OwnTrees(q.Trees).doubts(facts)...)
	if len(answer.Items) > 0 {
		return answer, nil
	}
	answer.Nothing = q.nothing(v.asOf(ctx))
	return answer, v.checkRepo(ctx, q.Repo)
}

func (q Incidents) nothing(asOf string) string {
	switch {
	case q.Kind == string(incident.UnsavedWork) && q.Trees == nil:
		return "unsaved work is not looked for without --worktrees"
	case q.Lane != "" || q.Repo != "" || q.Kind != "":
		return "no incident matches, as of " + asOf
	}
	return "nothing to do, as of " + asOf
}

// among filters incidents, and counts the tidy ones that it leaves out.
func (q Incidents) among(all []incident.Incident, lane, repo string) (listed []incident.Incident, notes []string) {
	matching := lists.Where(all, func(i incident.Incident) bool {
		return (lane == "" || i.Involves(lane)) && (repo == "" || i.IsIn(repo)) && matches(q.Kind, string(i.Kind))
	})
	listed = lists.Where(matching, func(i incident.Incident) bool { return q.All || i.Level != incident.Tidy })
	if tidy := len(matching) - len(listed); tidy > 0 {
		notes = []string{fmt.Sprintf("%d more to tidy, which block nobody; --all lists them", tidy)}
	}
	return listed, notes
}

// asOf says how far an answer of nothing can be trusted.
func (v *View) asOf(ctx context.Context) string {
	commit := "register@" + record.ShortSHA(v.commit)
	if v.checkout == nil {
		return commit
	}
	fetched := v.checkout.Repo().LastFetch(ctx)
	if fetched.IsZero() {
		return commit + " (no fetch is on record)"
	}
	return commit + " (fetched " + register.Stamp(fetched) + ")"
}

// facts gathers what the incidents of a register follow from. With a lane, it is enough for those that name or block that lane.
func (v *View) facts(ctx context.Context, lane string, breachesSince time.Time, trees *Trees) (facts incident.Facts, err error) {
	if known := v.allFacts; known != nil && lane == "" && trees == nil && known.BreachesSince.Equal(breachesSince) {
		return *known, nil
	}
	facts = incident.Facts{
		Limits: v.Limits, Now: v.Now, Source: v.source, Label: v.label, Aliases: v.repos, BreachesSince: breachesSince,
	}
	// The holds come first, since from the sources that pass reads LANES.md beside the logs.
	positions, err := v.openPositions(ctx, lane)
	if err != nil {
		return facts, err
	}
	facts.Rows, err = v.loadUnsettled(ctx)
	if err == nil {
		facts.Directory, err = v.Directory(ctx)
	}
	if err == nil {
		facts.Rows.LaneStates, err = v.laneStates(ctx)
	}
	if err == nil {
		facts.Rows.LostLines, err = v.rows.LostLines(ctx)
	}
	if err == nil {
		facts.Rows.FreezeBreaches, err = v.rows.Breaches(ctx, breachesSince.Unix())
	}
	if err == nil && lane != "" {
		positions, err = v.holdsAround(ctx, lane, positions, facts.Rows)
	}
	if err != nil {
		return facts, err
	}
	for _, hold := range positions {
		facts.Holds = append(facts.Holds, incident.Hold{Position: hold.Position, PresentLane: hold.PresentLane, Parsed: hold.object})
	}
	err = v.addLines(ctx, &facts)
	if lane == "" && err == nil {
		v.allFacts = new(facts)
	}
	facts.Unsaved = v.OwnTrees(trees).unsaved()
	return facts, err
}

// holdsAround widens a lane's holds to those that decide whom its incidents block, and how its lost lines can be mended.
func (v *View) holdsAround(ctx context.Context, lane string, own []Hold, open record.Set) ([]Hold, error) {
	present, busy := map[string]bool{}, map[string]bool{} // by repository
	var keys, repos []string
	for _, hold := range lists.Where(own, func(h Hold) bool { return h.PresentLane == lane }) {
		present[hold.Repo()], keys = true, append(keys, hold.object.Key)
	}
	note := func(writer string, repo *string, blocks bool) {
		name := record.Value(repo)
		present[name], busy[name] = present[name] || writer == lane, busy[name] || blocks
	}
	for _, row := range open.Landings {
		note(row.Lane, row.Repo, true)
	}
	for _, row := range open.Freezes {
		note(row.Lane, row.Repo, true)
	}
	for _, row := range open.QueuedFreezes {
		note(row.Lane, &row.Repo, false)
	}
	for repo := range busy {
		if busy[repo] && present[repo] {
			repos = append(repos, repo)
		}
	}
	lost := lists.Where(open.LostLines, func(row record.LostLine) bool { return row.Lane == lane })
	if len(repos)+len(lost) == 0 {
		return own, nil
	}
	return v.positionsAmong(ctx, append(keys, lists.Distinct(lost, func(row record.LostLine) string { return row.Subject })...), repos)
}

func (v *View) addLines(ctx context.Context, facts *incident.Facts) error {
	takeovers, err := v.rows.Takeovers(ctx, lists.Distinct(facts.Holds, func(h incident.Hold) string { return h.Object }))
	if err != nil {
		return err
	}
	requests, err := v.rows.HandoffRequests(ctx)
	if err != nil {
		return err
	}
	facts.Takeovers, facts.Requests = rules.Acts(takeovers), rules.Acts(requests)
	lost, err := v.lostLines(ctx, false)
	for _, line := range lost {
		facts.Unreadable = append(facts.Unreadable, incident.Unreadable{File: line.File, Ordinal: line.Ordinal, Text: line.Line, Cause: line.Cause})
	}
	return err
}

// OwnTrees leaves out the workstations on which the register has no lane, since another person's may have the same name.
// The lanes' states must be loaded.
func (v *View) OwnTrees(trees *Trees) *Trees {
	if trees == nil || !v.amongOthers {
		return trees
	}
	own := lists.Distinct(v.states, func(state record.LaneState) string { return register.WorkstationKey(record.Value(state.Workstation)) })
	return &Trees{lists.Where(trees.Items, func(tree Worktree) bool { return slices.Contains(own, register.WorkstationKey(tree.Workstation)) }), trees.Err}
}

func (t *Trees) unsaved() (trees []incident.Tree) {
	if t == nil {
		return nil
	}
	for _, tree := range lists.Where(t.Items, Worktree.IsUnsaved) {
		trees = append(trees, incident.Tree{
			Lane: tree.Lane, Workstation: tree.Workstation, Path: tree.Path, Dirty: record.Value(tree.Dirty), Unpushed: record.Value(tree.Unpushed),
		})
	}
	return trees
}

// doubts names the lanes that have left, and of whose trees it is not known whether they hold unsaved work.
func (t *Trees) doubts(facts incident.Facts) []string {
	if t == nil {
		return nil
	}
	left := map[string]bool{}
	for _, state := range facts.Rows.LaneStates {
		left[state.Lane] = facts.HasLeft(state, facts.Now)
	}
	unknown := lists.Where(t.Items, func(tree Worktree) bool { return tree.IsUnknown() && left[facts.Directory.Present(tree.Lane)] })
	if len(unknown) == 0 {
		return nil
	}
	return []string{"whether " + list(lists.Distinct(unknown, func(tree Worktree) string { return tree.Lane })) + " left unsaved work is not known; see `lanes-index worktrees`"}
}
