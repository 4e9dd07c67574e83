package finding

import (
	"cmp"
	"maps"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/rules"
)

// This file decides which repository each landing line is about, among the lines that share a pull request number.

// soleRepo keeps the first repository that it is given, and notes whether it has also been given a different one.
type soleRepo struct {
	repo    string
	several bool
}

func (s soleRepo) withRepo(repo string) soleRepo {
	return soleRepo{cmp.Or(s.repo, repo), s.several || s.repo != "" && s.repo != repo}
}

// groupByPullRequest takes lines that share a pull request number, decides the repository of each line, and groups the
// lines by pull request.
func groupByPullRequest(lines []*pullLine) [][]*pullLine {
	if len(lines) == 1 {
		return [][]*pullLine{lines}
	}
	completeBareRepoNames(lines)
	inDoubt := inferReposFromLanes(lines)
	type identity struct {
		root string
		lane ident.Lane
	}
	groups := lists.GroupBy(lines, func(l *pullLine) identity {
		if l.repo == "" {
			return identity{lane: l.lane}
		}
		return identity{root: l.lane.Register.SharedAliases.AliasChainEnd(l.repo)}
	})
	// Drop a LANDED that names no repository if its lane has landings of that number in several repositories. It would
	// otherwise count as one more pull request.
	maps.DeleteFunc(groups, func(id identity, group []*pullLine) bool {
		return inDoubt[id.lane] && !slices.ContainsFunc(group, func(l *pullLine) bool { return l.landing != nil })
	})
	return slices.Collect(maps.Values(groups))
}

// FullNames maps a bare repository name, such as kiln, to the full name that other lines write for it, as acme/kiln.
type FullNames map[string]soleRepo

// NewFullRepoNames indexes repositories by their names without the owner. It skips any repository that has no owner.
func NewFullRepoNames(repos []string) FullNames {
	names := FullNames{}
	for _, repo := range lists.Where(repos, rules.HasOwner) {
		names[rules.BareName(repo)] = names[rules.BareName(repo)].withRepo(repo)
	}
	return names
}

// Of returns the full name, such as acme/kiln, for a bare repository name, such as kiln. It returns "" if no full name
// fits, or if several do.
func (n FullNames) Of(bare string) string {
	if n[bare].several {
		return ""
	}
	return n[bare].repo
}

// completeBareRepoNames turns each line's bare repository name, such as kiln, into the full name that the other lines
// write, such as acme/kiln. It leaves the name bare if they write it with several owners.
func completeBareRepoNames(lines []*pullLine) {
	names := NewFullRepoNames(lists.Map(lines, func(l *pullLine) string { return l.repo }))
	for _, l := range lines {
		l.repo = cmp.Or(names.Of(cmp.Or(l.repo, cmp.Or(l.mains.All()...))), l.repo)
	}
}

// inferReposFromLanes fills in the repository of each line that names none. It takes the repository from the same
// lane's landings among the lines or, if none of them names one, from that lane's LANDED lines. inDoubt marks the lanes
// whose landings are in several repositories, so that no repository could be chosen.
func inferReposFromLanes(lines []*pullLine) (inDoubt map[ident.Lane]bool) {
	landingIn, landedIn := map[ident.Lane]soleRepo{}, map[ident.Lane]soleRepo{}
	for _, l := range lines {
		switch {
		case l.repo == "":
		case l.landing != nil:
			landingIn[l.lane] = landingIn[l.lane].withRepo(l.repo)
		default:
			landedIn[l.lane] = landedIn[l.lane].withRepo(l.repo)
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
