package finding

import (
	"cmp"
	"maps"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// This file settles which repository each of the lines with one number is about.

// sole gathers repositories, and knows whether they are all the same one.
type sole struct {
	repo    string
	several bool
}

func (s sole) with(repo string) sole {
	return sole{cmp.Or(s.repo, repo), s.several || s.repo != "" && s.repo != repo}
}

// byPullRequest takes the lines that have one number, and settles the repository of each.
func byPullRequest(lines []*pullLine) [][]*pullLine {
	if len(lines) == 1 {
		return [][]*pullLine{lines}
	}
	completeBareNames(lines)
	inDoubt := placeByLane(lines)
	type identity struct {
		root string
		lane ident.Lane
	}
	groups := lists.GroupBy(lines, func(l *pullLine) identity {
		if l.repo == "" {
			return identity{lane: l.lane}
		}
		return identity{root: l.lane.Register.Shared.Root(l.repo)}
	})
	// A LANDED that may be of either of its lane's landings is of no third pull request.
	maps.DeleteFunc(groups, func(id identity, own []*pullLine) bool {
		return inDoubt[id.lane] && !slices.ContainsFunc(own, func(l *pullLine) bool { return l.landing != nil })
	})
	return slices.Collect(maps.Values(groups))
}

// FullNames knows with which owners each bare name is written.
type FullNames map[string]sole

// NewFullNames passes over the repositories that have no owner.
func NewFullNames(repos []string) FullNames {
	names := FullNames{}
	for _, repo := range lists.Where(repos, rules.HasOwner) {
		names[rules.BareName(repo)] = names[rules.BareName(repo)].with(repo)
	}
	return names
}

// Of returns the one owner/name that a bare name may stand for. It is empty if there are none or several.
func (n FullNames) Of(bare string) string {
	if n[bare].several {
		return ""
	}
	return n[bare].repo
}

// completeBareNames gives a repository that has no owner the one owner with which other lines name it.
func completeBareNames(lines []*pullLine) {
	names := NewFullNames(lists.Map(lines, func(l *pullLine) string { return l.repo }))
	for _, l := range lines {
		l.repo = cmp.Or(names.Of(cmp.Or(l.repo, cmp.Or(l.mains.All()...))), l.repo)
	}
}

// placeByLane gives a line that names no repository the one in which its lane has a landing or, failing that, a LANDED.
// It returns the lanes that have landings in several.
func placeByLane(lines []*pullLine) (inDoubt map[ident.Lane]bool) {
	landingIn, landedIn := map[ident.Lane]sole{}, map[ident.Lane]sole{}
	for _, l := range lines {
		switch {
		case l.repo == "":
		case l.landing != nil:
			landingIn[l.lane] = landingIn[l.lane].with(l.repo)
		default:
			landedIn[l.lane] = landedIn[l.lane].with(l.repo)
		}
	}
	inDoubt = map[ident.Lane]bool{}
	for _, l := range lists.Where(lines, func(l *pullLine) bool { return l.repo == "" }) {
		if known := cmp.Or(landingIn[l.lane], landedIn[l.lane]); !known.several {
			l.repo = known.repo
		}
		inDoubt[l.lane] = landingIn[l.lane].several
	}
	return inDoubt
}
