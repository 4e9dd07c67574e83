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

// This file turns what a person typed into the lanes, repositories and objects that rows have.

// Unknown is a name that no register has seen. It is an answer, and no failure of the index.
type Unknown struct {
	What, Name, Nearest string
	// Otherwise is the next step if nothing is near.
	Otherwise string
}

func (u *Unknown) Error() string {
	if u.Nearest == "" {
		return fmt.Sprintf("unknown %s %s; %s", u.What, u.Name, u.Otherwise)
	}
	return fmt.Sprintf("unknown %s %s; did you mean %s?", u.What, u.Name, u.Nearest)
}

func unknown(what, name string, known []string, otherwise string) error {
	slices.Sort(known) // the first of equally near ones wins
	return fault.NotFound.Errorf("%w", &Unknown{what, name, rules.Nearest(name, known), otherwise})
}

func unknownLane(typed string, known []string) error {
	if label, _, isLabelled := strings.Cut(typed, "/"); isLabelled && !slices.ContainsFunc(known, func(name string) bool { return strings.Contains(name, "/") }) {
		return unknown("lane", typed, nil, "this read keeps to one register, so ask for a lane of another with --source "+label)
	}
	return unknown("lane", typed, known, "`lanes-index lanes --closed` lists them all")
}

// Ambiguous is a name that means different things in different registers.
type Ambiguous struct {
	Typed string
	// Type is the type of subject that each of the choices is.
	Type    string
	Choices []string
}

func (a *Ambiguous) Error() string {
	choices := strings.Join(a.Choices, ", ")
	if a.Type == LaneSubject {
		return fmt.Sprintf("%s fits several lanes; type one of %s", a.Typed, choices)
	}
	return fmt.Sprintf("the registers' aliases take %s to different repositories; type one of %s", a.Typed, choices)
}

// onlyLane takes the lanes that a name fits, of which there is at least one. Of several, it means the workspace's own.
func (v *View) onlyLane(typed string, fitting []ident.Lane) (ident.Lane, error) {
	if at := slices.IndexFunc(fitting, func(lane ident.Lane) bool { return lane.Register == v.Home }); at >= 0 {
		return fitting[at], nil
	}
	if len(fitting) > 1 {
		return ident.Lane{}, fault.BadInput.Errorf("%w", &Ambiguous{typed, LaneSubject, ident.Names(fitting)})
	}
	return fitting[0], nil
}

// presentLanes has what a typed name would be called in each register, whether or not that has such a lane.
func (v *View) presentLanes(directories ident.Directories, typed string) ident.Choice {
	return lists.Map(v.registersOfName(typed), func(r *ident.Register) ident.Lane { return directories.Present(r, r.Unlabel(typed)) })
}

// listedLanes has the lanes of a name that have a row or a log.
func (v *View) listedLanes(directories ident.Directories, typed string) (found []ident.Lane) {
	for _, r := range v.registersOfName(typed) {
		if lane, isListed := directories.Of(r).Find(r.Unlabel(typed)); isListed {
			found = append(found, r.Lane(lane.Name))
		}
	}
	return found
}

// laneNames has those to suggest for a typed name, with their labels if it seems to have one.
func (v *View) laneNames(directories ident.Directories, typed string) (names []string) {
	for _, r := range v.registersOfName(typed) {
		for _, name := range directories.Of(r).All() {
			if strings.Contains(typed, "/") {
				name = r.Lane(name).SeenFrom(nil)
			}
			names = append(names, name)
		}
	}
	return names
}

// knownLanes fails unless a name fits some lane. It also knows one that has neither row nor log, and has written in LANES.md.
func (v *View) knownLanes(ctx context.Context, typed string) ([]ident.Lane, error) {
	directories, err := v.Directories(ctx)
	if err != nil {
		return nil, err
	}
	if listed := v.listedLanes(directories, typed); len(listed) > 0 {
		return listed, nil
	}
	possible := v.presentLanes(directories, register.Sanitize(typed))
	events, err := v.Rows.Events(ctx, loader.EventFilter{Lanes: possible, Window: rules.AllTime})
	hasWritten := lists.Set(lists.Map(events, func(event record.Event) string { return event.Source }))
	if err == nil && len(events) == 0 {
		err = unknownLane(typed, v.laneNames(directories, typed))
	}
	return lists.Where(possible, func(lane ident.Lane) bool { return hasWritten[lane.Register.Source] }), err
}

// laneFilter is nil, which is any lane, for the empty name.
func (v *View) laneFilter(ctx context.Context, typed string) (ident.Choice, error) {
	if typed == "" {
		return nil, nil
	}
	known, err := v.knownLanes(ctx, typed)
	if err != nil {
		return nil, err
	}
	directories, err := v.Directories(ctx)
	// A register that does not list the name may still have lines under it in LANES.md.
	possible := slices.Concat(known, v.presentLanes(directories, register.Sanitize(typed)))
	return lists.Unique(possible, func(lane ident.Lane) *ident.Register { return lane.Register }), err
}

// OneLane fails unless a typed name fits exactly one.
func (v *View) OneLane(ctx context.Context, typed string) (ident.Lane, error) {
	known, err := v.knownLanes(ctx, typed)
	if err != nil {
		return ident.Lane{}, err
	}
	return v.onlyLane(typed, known)
}

// repoURL matches any page of a repository, and the addresses from which it is cloned.
var repoURL = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:[a-z]+://)?(?:git@|www\.)?github\.com[:/]([^/]+/[^/?#]+?)(?:\.git)?(?:[/?#].*)?$`)
})

// RepoName is a typed repository as rows have it. It is empty, which is any, for the empty name.
func (v *View) RepoName(typed string) (string, error) {
	typed = register.Sanitize(typed)
	if strings.Contains(register.Fold(typed), "github.com") {
		typed = repoURL().ReplaceAllString(typed, "$1")
	}
	if meanings := v.typedAliases().Meanings(typed); len(meanings) > 1 {
		return "", fault.BadInput.Errorf("%w", &Ambiguous{typed, RepoSubject, meanings})
	}
	return v.typedAliases().Key(typed), nil
}

// typedObject reads an object through the registers' aliases.
func (v *View) typedObject(typed string) (rules.Object, error) {
	object := rules.ParseObject(register.Sanitize(strings.TrimSpace(typed)), v.typedAliases())
	if object.Repo == "" {
		return object, nil
	}
	at := strings.IndexAny(object.Written, "#:")
	if meanings := v.typedAliases().Meanings(object.Written[:at]); len(meanings) > 1 {
		choices := lists.Map(meanings, func(repo string) string { return repo + object.Written[at:] })
		return object, fault.BadInput.Errorf("%w", &Ambiguous{object.Written, ObjectSubject, choices})
	}
	return object, nil
}

// filter is the lane and the repository by which a list is narrowed. Either may be any.
type filter struct {
	lanes ident.Choice
	repo  string
}

func (v *View) filter(ctx context.Context, lane, repo string) (f filter, err error) {
	f.lanes, err = v.laneFilter(ctx, lane)
	if err == nil {
		f.repo, err = v.RepoName(repo)
	}
	return f, err
}

func (f filter) passes(lane ident.Lane, repo string) bool {
	return f.lanes.Has(lane) && matches(f.repo, repo)
}

// passesOn is passes for a landing or a freeze, which may be only presumed to be on the repository.
func (f filter) passesOn(lane ident.Lane, mains rules.Mains) bool {
	return f.lanes.Has(lane) && (f.repo == "" || mains.Has(f.repo))
}

// checkRepo fails if no register has seen a typed repository. A question
// calls it when it has found nothing, so that a typo does not read as all clear.
func (v *View) checkRepo(ctx context.Context, typed string) error {
	repo, err := v.RepoName(typed)
	if err != nil || typed == "" {
		return err
	}
	if register.IsRepo(repo) {
		seen, err := v.HasLineOn(ctx, repo)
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
		for alias, target := range r.Own {
			known = append(known, alias, register.Fold(target))
		}
	}
	// A line that has only the bare name does not make that the name under which the others are found.
	if fuller := lists.Where(known, func(name string) bool { return strings.HasSuffix(name, "/"+repo) }); len(fuller) > 0 && err == nil {
		return fault.NotFound.Errorf("%w", &Unknown{What: "repository", Name: typed, Nearest: slices.Min(fuller)})
	}
	if err != nil || slices.Contains(known, repo) {
		return err
	}
	return unknown("repository", typed, known, "write it as owner/repo, or as an alias in "+register.ReposPath)
}

// HasLineOn reports whether any event is in a repository, or is presumed to be.
func (v *View) HasLineOn(ctx context.Context, repo string) (bool, error) {
	seen, err := v.Rows.HasEventIn(ctx, repo)
	if err != nil || seen {
		return seen, err
	}
	presumed, err := v.presumedEvents(ctx, loader.EventFilter{Repo: repo, Window: rules.AllTime})
	return len(presumed) > 0, err
}

// Unwrap takes a name out of a sentence, as in "(acme/kiln #7).", and out of a link as Markdown or a chat writes it.
func Unwrap(pasted string) string {
	if _, target, isLink := strings.Cut(pasted, "]("); isLink {
		pasted = target
	} else if strings.HasPrefix(pasted, "<http") {
		pasted, _, _ = strings.Cut(pasted, "|")
	}
	return strings.TrimFunc(strings.ReplaceAll(pasted, " #", "#"), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune("#-_", r)
	})
}

// objectWithin returns the object inside a pasted text, such as "(acme/kiln#7).". It returns the text itself
// if that holds no object, or if some line was written on exactly that text.
func (v *View) objectWithin(ctx context.Context, pasted string) string {
	// An error here comes up again when the caller reads the text.
	literal, _ := v.typedObject(pasted)
	inner, _ := v.typedObject(Unwrap(pasted))
	if literal.WellFormed() || !inner.WellFormed() {
		return pasted
	}
	if lines, err := v.Rows.OnObject(ctx, literal.Key); err != nil || len(lines) > 0 {
		return pasted
	}
	return Unwrap(pasted)
}
