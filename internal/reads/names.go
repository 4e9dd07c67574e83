package reads

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"lanes-index/internal/fault"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// This file turns the names that a person typed into the names of lanes, repositories and objects that the index uses.

// UnknownNameError is the error for a name that no register has seen. It counts as an answer, and not as a failure of
// the index.
type UnknownNameError struct {
	// What is the kind of name, such as "lane". Nearest is the known name closest to Name, or is empty if none is
	// close.
	What, Name, Nearest string
	// Otherwise is the advice to give if Nearest is empty.
	Otherwise string
}

func (u *UnknownNameError) Error() string {
	if u.Nearest == "" {
		return fmt.Sprintf("unknown %s %s; %s", u.What, u.Name, u.Otherwise)
	}
	return fmt.Sprintf("unknown %s %s; did you mean %s?", u.What, u.Name, u.Nearest)
}

// unknownNameError returns a fault.NotFound that suggests the nearest known name, or else gives the advice in
// otherwise. It sorts known in place.
func unknownNameError(what, name string, known []string, otherwise string) error {
	// Sorting makes the suggestion stable, since the first of several equally near names wins.
	slices.Sort(known)
	return fault.NotFound.Errorf("%w", &UnknownNameError{what, name, rules.Nearest(name, known), otherwise})
}

// unknownLaneError returns the error for a typed lane that does not exist. If the name has a register in front, as in
// ana/kiln-1, but none of the known names does, then only one register is being read, and the error advises --source.
func unknownLaneError(typed string, known []string) error {
	if label, _, isLabelled := strings.Cut(typed, "/"); isLabelled && !slices.ContainsFunc(known, func(name string) bool { return strings.Contains(name, "/") }) {
		return unknownNameError("lane", typed, nil, "this read keeps to one register, so ask for a lane of another with --source "+label)
	}
	return unknownNameError("lane", typed, known, "`lanes-index lanes --closed` lists them all")
}

// AmbiguousNameError is the error for a typed name that means different things in different registers.
type AmbiguousNameError struct {
	Typed string
	// Type is the subject type of the choices: LaneSubject, RepoSubject or ObjectSubject.
	Type    string
	Choices []string
}

func (a *AmbiguousNameError) Error() string {
	choices := strings.Join(a.Choices, ", ")
	if a.Type == LaneSubject {
		return fmt.Sprintf("%s fits several lanes; type one of %s", a.Typed, choices)
	}
	return fmt.Sprintf("the registers' aliases take %s to different repositories; type one of %s", a.Typed, choices)
}

// chooseLane picks one of the lanes that a typed name fits, of which there must be at least one. Among several it picks
// the lane of the workspace's register, and fails with an AmbiguousNameError if there is no such lane.
func (v *View) chooseLane(typed string, fitting []ident.Lane) (ident.Lane, error) {
	if at := slices.IndexFunc(fitting, func(lane ident.Lane) bool { return lane.Register == v.Home }); at >= 0 {
		return fitting[at], nil
	}
	if len(fitting) > 1 {
		return ident.Lane{}, fault.BadInput.Errorf("%w", &AmbiguousNameError{typed, LaneSubject, ident.Names(fitting)})
	}
	return fitting[0], nil
}

// laneInEachRegister returns the present name that a typed lane would have in each register that is searched, whether
// or not that register has such a lane.
func (v *View) laneInEachRegister(directories ident.Directories, typed string) ident.ChosenLanes {
	return lists.Map(v.registersForLaneName(typed), func(r *ident.Register) ident.Lane { return directories.Present(r, r.Unlabel(typed)) })
}

// lanesWithRowOrLog returns the lanes that a typed name fits and that have a row or a log, at most one for each
// register.
func (v *View) lanesWithRowOrLog(directories ident.Directories, typed string) (found []ident.Lane) {
	for _, r := range v.registersForLaneName(typed) {
		if lane, isListed := directories.Of(r).Find(r.Unlabel(typed)); isListed {
			found = append(found, r.Lane(lane.Name))
		}
	}
	return found
}

// laneSuggestions returns the lane names to suggest for a mistyped name. If the typed name has a slash, each suggestion
// has its register in front, as in ana/kiln-1.
func (v *View) laneSuggestions(directories ident.Directories, typed string) (names []string) {
	for _, r := range v.registersForLaneName(typed) {
		for _, name := range directories.Of(r).All() {
			if strings.Contains(typed, "/") {
				name = r.Lane(name).SeenFrom(nil)
			}
			names = append(names, name)
		}
	}
	return names
}

// lanesNamed returns the lanes that a typed name fits, and fails if there are none. If no lane of that name has a row
// or a log, it looks for a lane that has written only in LANES.md.
func (v *View) lanesNamed(ctx context.Context, typed string) ([]ident.Lane, error) {
	directories, err := v.Directories(ctx)
	if err != nil {
		return nil, err
	}
	if listed := v.lanesWithRowOrLog(directories, typed); len(listed) > 0 {
		return listed, nil
	}
	candidates := v.laneInEachRegister(directories, register.Sanitize(typed))
	events, err := v.Rows.Events(ctx, loader.EventFilter{Lanes: candidates, Window: rules.AllTime})
	hasWritten := lists.Set(lists.Map(events, func(event record.Event) string { return event.Source }))
	if err == nil && len(events) == 0 {
		err = unknownLaneError(typed, v.laneSuggestions(directories, typed))
	}
	return lists.Where(candidates, func(lane ident.Lane) bool { return hasWritten[lane.Register.Source] }), err
}

// laneFilter returns the lanes that a typed name selects, and fails if the name is unknown. For an empty name it
// returns nil, which selects every lane.
func (v *View) laneFilter(ctx context.Context, typed string) (ident.ChosenLanes, error) {
	if typed == "" {
		return nil, nil
	}
	known, err := v.lanesNamed(ctx, typed)
	if err != nil {
		return nil, err
	}
	directories, err := v.Directories(ctx)
	// A register with no row or log for the name may still have lines under that name in LANES.md.
	candidates := slices.Concat(known, v.laneInEachRegister(directories, register.Sanitize(typed)))
	return lists.UniqueBy(candidates, func(lane ident.Lane) *ident.Register { return lane.Register }), err
}

// OneLane returns the lane that a typed name means. It fails if the name is unknown, or fits several lanes of which
// none is in the workspace's register.
func (v *View) OneLane(ctx context.Context, typed string) (ident.Lane, error) {
	known, err := v.lanesNamed(ctx, typed)
	if err != nil {
		return ident.Lane{}, err
	}
	return v.chooseLane(typed, known)
}

// repoURLPattern matches the URL of any GitHub page of a repository, and the repository's clone addresses. It captures
// owner/repo.
var repoURLPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:[a-z]+://)?(?:git@|www\.)?github\.com[:/]([^/]+/[^/?#]+?)(?:\.git)?(?:[/?#].*)?$`)
})

// RepoName converts a typed repository, alias or GitHub URL to the repository's name in the index, such as acme/kiln.
// An empty name stays empty, which a filter takes as any repository.
func (v *View) RepoName(typed string) (string, error) {
	typed = register.Sanitize(typed)
	if strings.Contains(register.Fold(typed), "github.com") {
		typed = repoURLPattern().ReplaceAllString(typed, "$1")
	}
	if meanings := v.registersForTypedAliases().ReposOfAlias(typed); len(meanings) > 1 {
		return "", fault.BadInput.Errorf("%w", &AmbiguousNameError{typed, RepoSubject, meanings})
	}
	return v.registersForTypedAliases().Key(typed), nil
}

// parseTypedObject parses a typed object through the registers' aliases. It fails with an AmbiguousNameError if the
// registers take the object's repository alias to different repositories.
func (v *View) parseTypedObject(typed string) (rules.Object, error) {
	object := rules.ParseObject(register.Sanitize(strings.TrimSpace(typed)), v.registersForTypedAliases())
	if object.Repo == "" {
		return object, nil
	}
	repoEnd := strings.IndexAny(object.Written, "#:")
	if meanings := v.registersForTypedAliases().ReposOfAlias(object.Written[:repoEnd]); len(meanings) > 1 {
		choices := lists.Map(meanings, func(repo string) string { return repo + object.Written[repoEnd:] })
		return object, fault.BadInput.Errorf("%w", &AmbiguousNameError{object.Written, ObjectSubject, choices})
	}
	return object, nil
}

// listFilter narrows a list to some lanes and a repository. Nil lanes match any lane, and an empty repo matches any
// repository.
type listFilter struct {
	lanes ident.ChosenLanes
	repo  string
}

// filter turns a typed lane and a typed repository into a listFilter. Either name may be empty.
func (v *View) filter(ctx context.Context, lane, repo string) (f listFilter, err error) {
	f.lanes, err = v.laneFilter(ctx, lane)
	if err == nil {
		f.repo, err = v.RepoName(repo)
	}
	return f, err
}

func (f listFilter) passes(lane ident.Lane, repo string) bool {
	return f.lanes.Has(lane) && matchesFilter(f.repo, repo)
}

// passesLandingOrFreeze reports whether a landing or a freeze passes the filter. Unlike passes, it also accepts a line
// that is only presumed to be about the repository.
func (f listFilter) passesLandingOrFreeze(lane ident.Lane, mains rules.Mains) bool {
	return f.lanes.Has(lane) && (f.repo == "" || mains.Has(f.repo))
}

// checkRepoIsKnown fails if no register has seen the typed repository. A question that has found nothing makes this
// check, so that a typo does not read as all clear.
func (v *View) checkRepoIsKnown(ctx context.Context, typed string) error {
	repo, err := v.RepoName(typed)
	if err != nil || typed == "" {
		return err
	}
	if register.IsRepo(repo) {
		seen, err := v.HasEventInRepo(ctx, repo)
		if err != nil || seen {
			return err
		}
	}
	known, err := v.Rows.KnownRepos(ctx)
	if err != nil {
		return err
	}
	states, err := v.States(ctx)
	for _, state := range states {
		if state.Home != nil {
			known = append(known, *state.Home)
		}
	}
	for _, r := range v.Registers {
		for alias, target := range r.OwnAliases {
			known = append(known, alias, register.Fold(target))
		}
	}
	// If kiln was typed and acme/kiln is known, suggest acme/kiln. Do so even if some line says just kiln, since the
	// repository's other lines would not be found under that name.
	if fullNames := lists.Where(known, func(name string) bool { return strings.HasSuffix(name, "/"+repo) }); len(fullNames) > 0 && err == nil {
		return fault.NotFound.Errorf("%w", &UnknownNameError{What: "repository", Name: typed, Nearest: slices.Min(fullNames)})
	}
	if err != nil || slices.Contains(known, repo) {
		return err
	}
	return unknownNameError("repository", typed, known, "write it as owner/repo, or as an alias in "+register.ReposPath)
}

// HasEventInRepo reports whether any event is in a repository, or is presumed to be.
func (v *View) HasEventInRepo(ctx context.Context, repo string) (bool, error) {
	seen, err := v.Rows.HasEventIn(ctx, repo)
	if err != nil || seen {
		return seen, err
	}
	presumed, err := v.presumedEvents(ctx, loader.EventFilter{Repo: repo, Window: rules.AllTime})
	return len(presumed) > 0, err
}

// ExtractPastedName extracts a name from pasted text. It drops the punctuation around the name, as in "(acme/kiln
// #7).", and takes the target of a Markdown or chat link.
func ExtractPastedName(pasted string) string {
	if _, target, isLink := strings.Cut(pasted, "]("); isLink {
		pasted = target
	} else if strings.HasPrefix(pasted, "<http") {
		pasted, _, _ = strings.Cut(pasted, "|")
	}
	return strings.TrimFunc(strings.ReplaceAll(pasted, " #", "#"), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune("#-_", r)
	})
}

// objectInPastedText returns the object inside a pasted text, such as "(acme/kiln#7).". It returns the text unchanged
// if the text contains no object, or if some log line has exactly that text, punctuation included, as its object.
func (v *View) objectInPastedText(ctx context.Context, pasted string) string {
	// These errors can be ignored, since they come up again when the caller parses the text.
	literal, _ := v.parseTypedObject(pasted)
	inner, _ := v.parseTypedObject(ExtractPastedName(pasted))
	if literal.WellFormed() || !inner.WellFormed() {
		return pasted
	}
	if lines, err := v.Rows.OnObject(ctx, literal.Key); err != nil || len(lines) > 0 {
		return pasted
	}
	return ExtractPastedName(pasted)
}
