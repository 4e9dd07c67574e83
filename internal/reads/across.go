package reads

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// IncidentsAcross lists the incidents between registers.
func (t *Team) IncidentsAcross(ctx context.Context) ([]incident.Incident, error) {
	return t.incidentsAcross(ctx, t.Now.Add(-breachesLast), "")
}

// incidentsAcross finds them in a typed repository or in any.
func (t *Team) incidentsAcross(ctx context.Context, breachesSince time.Time, repo string) ([]incident.Incident, error) {
	if len(t.members) < 2 {
		return nil, nil
	}
	registers := make([]incident.Register, len(t.members))
	err := t.snapshot.Together(ctx, len(t.members), func(i int) (err error) {
		v, r := t.members[i], &registers[i]
		r.Facts, err = v.facts(ctx, "", breachesSince, nil)
		if err == nil {
			r.Past, err = v.rows.During(ctx, rules.Window{Since: breachesSince.Unix(), Until: rules.AllTime.Until})
		}
		r.Label, r.Shared = v.short+"/", v.shared
		return err
	})
	if err != nil {
		return nil, err
	}
	roots := lists.Distinct(t.members, func(member *Indexed) string { return member.shared.Root(repo) })
	return lists.Where(incident.Across(registers), func(i incident.Incident) bool { return repo == "" || slices.ContainsFunc(roots, i.IsIn) }), nil
}

func (t *Team) others(own *View) []*Indexed {
	return lists.Where(t.members, func(member *Indexed) bool { return member.source != own.source })
}

// rootsOf takes one register's repositories to the names by which all of them compare.
func (t *Team) rootsOf(own *View, repos []string) []string {
	shared := own.repos
	if at := slices.IndexFunc(t.members, func(member *Indexed) bool { return member.source == own.source }); at >= 0 {
		shared = t.members[at].shared
	}
	return lists.Distinct(repos, shared.Root)
}

// openIn has a member's open landings and freezes in some repositories.
func (v *View) openIn(ctx context.Context, roots []string) ([]Landing, error) {
	landings, err := v.openLandings(ctx)
	return lists.Where(landings, func(l Landing) bool {
		return l.Kind != register.Landed && l.Repo != nil && slices.Contains(roots, v.shared.Root(l.RepoName()))
	}), err
}

// lookElsewhere gives an answer about one register its notes on the others. It cannot fail that answer.
func (s *Snapshot) lookElsewhere(ctx context.Context, own *Indexed, look func(context.Context, *Team) ([]string, error)) []string {
	team, err := s.Team(ctx, own.Settings, false)
	var notes []string
	if err == nil {
		notes, err = look(ctx, team)
	}
	if err != nil {
		return []string{"the other registers could not be read: " + err.Error()}
	}
	if len(team.leftOut) > 0 {
		notes = append(notes, "what is in "+list(lists.Distinct(team.leftOut, func(left LeftOut) string { return left.Source }))+" is not known until a sync")
	}
	return notes
}

func objectsOf(holds []Hold) (objects []rules.Object) {
	for _, hold := range holds {
		objects = append(objects, hold.object)
	}
	return objects
}

// lookAround is lookFor what a lane holds, and its home.
func (v *View) lookAround(holds []Hold, lanes []Lane) func(context.Context, *Team) ([]string, error) {
	homes := lists.Distinct(lanes, func(lane Lane) string { return register.Fold(record.Value(lane.Home)) })
	return v.lookFor(objectsOf(holds), append(homes, lists.Distinct(holds, Hold.Repo)...)...)
}

// lookFor tells of the lanes of other registers that hold or are landing one of some objects, or have frozen one of some repositories.
func (v *View) lookFor(objects []rules.Object, repos ...string) func(context.Context, *Team) ([]string, error) {
	return func(ctx context.Context, t *Team) ([]string, error) {
		wanted := map[string]rules.Object{} // by the key that all registers share
		for _, object := range objects {
			if root := t.rootsOf(v, []string{object.Repo})[0]; root != "" {
				shared := rules.ParseObject(root+object.Written[strings.IndexAny(object.Written, "#:"):], rules.NoAliases)
				wanted[shared.Key] = shared
			}
		}
		others := t.others(v)
		notes := make([][]string, len(others))
		err := t.snapshot.Together(ctx, len(others), func(i int) (err error) {
			notes[i], err = others[i].tellOf(ctx, wanted, t.rootsOf(v, repos))
			return err
		})
		all := slices.Concat(notes...)
		const most = 10
		if len(all) > most {
			all = append(all[:most], fmt.Sprintf("and %d more in other registers; --source all shows them", len(all)-most))
		}
		return all, err
	}
}

func (v *View) tellOf(ctx context.Context, wanted map[string]rules.Object, roots []string) (notes []string, _ error) {
	tell := func(lane, what string) {
		notes = append(notes, fmt.Sprintf("%s/%s %s, in %s; --source all shows it", v.short, lane, what, v.source))
	}
	var keys []string
	for _, object := range wanted {
		for _, spelling := range v.spellings(object.Repo) {
			keys = append(keys, v.parseObject(spelling+object.Written[len(object.Repo):]).Key)
		}
	}
	if len(keys) > 0 {
		positions, err := v.positionsAmong(ctx, keys, nil)
		if err != nil {
			return nil, err
		}
		for _, hold := range lists.Where(positions, func(h Hold) bool { return (h.Holds || h.InCycle) && slices.Contains(keys, h.object.Key) }) {
			tell(hold.PresentLane, "holds "+rules.ParseObject(hold.Object, v.shared).Name)
		}
	}
	open, err := v.openIn(ctx, roots)
	for _, line := range open {
		if line.Kind == register.Hold {
			tell(line.PresentLane, "has frozen "+v.shared.Root(line.RepoName()))
		} else if slices.Contains(keys, v.parseObject(line.Object()).Key) {
			tell(line.PresentLane, "is landing "+line.Object())
		}
	}
	return notes, err
}

// countElsewhere counts the incidents that the same question finds in all registers, and not in this one.
func (q Incidents) countElsewhere(v *View) func(context.Context, *Team) ([]string, error) {
	return func(ctx context.Context, t *Team) ([]string, error) {
		all, err := AskTeam(ctx, t, q.Ask)
		added := lists.Where(all.Items, func(i incident.Incident) bool { return record.Value(i.Source) != v.source })
		if len(added) == 0 {
			return nil, err
		}
		ours := lists.Where(added, func(i incident.Incident) bool {
			return slices.ContainsFunc(i.Lines, func(line incident.Line) bool { return line.Source == v.source })
		})
		return []string{fmt.Sprintf("--source all would add %d incident(s), %d of them between this register and another", len(added), len(ours))}, err
	}
}
