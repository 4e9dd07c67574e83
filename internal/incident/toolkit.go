package incident

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/quote"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// This file writes the calls of lanes-edit.sh, and knows which calls that script refuses. A parameter called lane has
// the lane's present name, and one called written has the name that an earlier line used. An object is spelled as its
// own register knows it.

// zeroSessionID is passed where the toolkit insists on a session id and none is known.
const zeroSessionID = "00000000-0000-0000-0000-000000000000"

// StillAtWork is the note with which a remedy ends a lane's silence.
const StillAtWork = "still at work"

// shellWord quotes text from the register so that the shell takes it as one literal word. Text that a terminal could
// not show is spelled in octal, so that the command can be copied.
func shellWord(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return quote.Shell(text)
	}
	var octal strings.Builder
	for _, c := range []byte(text) {
		fmt.Fprintf(&octal, `\%03o`, c)
	}
	return `"$(printf '` + octal.String() + `')"`
}

// whyCannotActAsLane says why the toolkit cannot be run on behalf of a lane, or returns the empty string if it can. The
// toolkit refuses some names. It may also follow a name through aliases.tsv and write as another lane, unless the name
// has a row in the lanes table.
func (g *grouper) whyCannotActAsLane(lane ident.Lane) string {
	directory := g.Directories.Of(lane.Register)
	other := directory.RenamedTo(lane.Name)
	switch {
	case !register.IsLaneName(lane.Name) || strings.ContainsAny(lane.Name[:1], ".-"):
		return fmt.Sprintf("The toolkit refuses %s as a lane's name", Quoted(lane.Name))
	case other != "" && (g.States.Of(lane).Archived != 0 || directory.IsOnCycle(lane.Name)):
		return fmt.Sprintf("The toolkit may take the name %s for %s, to which it was once renamed", clipName(lane.Name), clipName(other))
	}
	return ""
}

func (g *grouper) canActAsLane(lane ident.Lane) bool { return g.whyCannotActAsLane(lane) == "" }

// toolkitAcceptsObject reports whether the toolkit accepts an object as an argument. An object with a leading dash is
// refused too, since it would be read as an option.
func toolkitAcceptsObject(reg *ident.Register, object string) bool {
	repo, _, isChange := strings.Cut(object, ":")
	return register.IsObject(reg.OwnAliases.ResolveInObject(object)) && (!isChange || register.IsRepo(repo)) && object[0] != '-'
}

// callAsLane returns a toolkit call that writes to a lane's log, or a refusal. The toolkit takes the session id from
// the lane's row in the lanes table, so the call sets LANES_SESSION if that row has no id.
func (g *grouper) callAsLane(lane ident.Lane, arguments ...string) steps {
	if why := g.whyCannotActAsLane(lane); why != "" {
		return refusalStep(lane.Register, "%s: append the line to its log by hand, and push it.", why)
	}
	settings := "LANES_LANE=" + lane.Name
	if state := g.States.Of(lane); state.RowSession == nil {
		settings += " LANES_SESSION=" + shellWord(cmp.Or(record.Value(state.OwnSession), zeroSessionID))
	}
	return steps{{register: lane.Register, command: settings + " lanes-edit.sh " + strings.Join(lists.Map(arguments, shellWord), " ")}}
}

// callOnObject is like callAsLane for a call that writes a line on an object. It returns a refusal if the toolkit would
// not accept the object.
func (g *grouper) callOnObject(lane ident.Lane, verb, object string, arguments ...string) steps {
	if !toolkitAcceptsObject(lane.Register, object) {
		return refusalStep(lane.Register, "The toolkit refuses %s as an object: by hand, append a %s line on exactly that text to the log of %s, and push it.", Quoted(object), verb, lane)
	}
	return g.callAsLane(lane, arguments...)
}

// withRemedyMark appends "(remedy)" to the text of a line that ends or renews something, so that the line does not make
// a dead lane look alive.
func withRemedyMark(text string) string { return text + " " + register.ByRemedy }

// withGitHubComment records that a call posts a GitHub comment on the object, and returns the call.
func withGitHubComment(object string, call steps) steps {
	call[0].commentsOn = rules.ParseObject(object, call[0].register.OwnAliases)
	return call
}

// releaseCall returns the call that releases an object. why must start with fixed words, and not with text from the
// register. The toolkit refuses em dashes and odd white space in free text, so they are removed from why, where a
// lane's name may have brought them in.
func (g *grouper) releaseCall(lane ident.Lane, object, why string) steps {
	why = strings.Join(strings.Fields(strings.ReplaceAll(why, "—", " ")), " ")
	return withGitHubComment(object, g.callOnObject(lane, register.Released, object, "release", object, withRemedyMark(why)))
}

func (g *grouper) claimCall(lane ident.Lane, object string) steps {
	return withGitHubComment(object, g.callOnObject(lane, register.Claimed, object, "claim", object))
}

func (g *grouper) logCall(lane ident.Lane, verb, object string, rest ...string) steps {
	return g.callOnObject(lane, verb, object, append([]string{"log", verb, object}, rest...)...)
}

func (g *grouper) noteCall(lane ident.Lane, text string) steps {
	return g.callAsLane(lane, "log", register.Noted, register.LanePrefix+lane.Name, text)
}

// forceHandoff returns the steps that pause a lane by force, or a refusal if no session is bound to the lane.
func (g *grouper) forceHandoff(lane ident.Lane, why string) steps {
	switch {
	case !g.States.IsBound(lane):
		return refusalStep(lane.Register, "The toolkit forces no handoff of %s, since no session is bound to it. Start or resume the lane, which answers the request.", lane)
	case !g.canActAsLane(lane):
		return g.callAsLane(lane)
	}
	command := fmt.Sprintf(`LANES_LANE=%s lanes-edit.sh request-handoff %[1]s --force %s --session "${LANES_SESSION:-${CLAUDE_CODE_SESSION_ID:-%s}}"`, lane.Name, shellWord(why), zeroSessionID)
	return slices.Concat(steps{{register: lane.Register, command: command}},
		effectStep(lane.Register, "It locks out whichever session is bound to %s by then, even a live one.", lane.Name),
		effectStep(lane.Register, "A managed lane refuses it; ask its manager instead."))
}

// appendLineCall returns the call that appends a line to LANES.md. The line uses the lane name in written, even if that
// is an old name. The line stands in double quotes so that the shell fills in the stamp. That is safe because the
// grammar allows only letters, digits and /._- in the line's lane, repository and number.
func (g *grouper) appendLineCall(kind string, written ident.Lane, rest string) steps {
	switch kind {
	case register.Landed:
		rest += " → " + register.RecordedLate
	case register.LandingWithdrawn, register.HoldReleased, register.HoldRefresh:
		rest = withRemedyMark(rest)
	}
	lane, who := g.Directories.Present(written.Register, written.Name), written.Name
	if why := g.whyCannotActAsLane(lane); why != "" {
		return refusalStep(lane.Register, "%s: append a %s line to LANES.md by hand, and push it.", why, kind)
	}
	if workstation := record.Value(g.States.Of(lane).Workstation); register.IsLaneName(workstation) {
		who += " (" + workstation + ")"
	}
	command := fmt.Sprintf(`LANES_LANE=%s lanes-edit.sh append-line "%s — lane %s, $(date -u +%%Y-%%m-%%dT%%H:%%M:%%SZ)%s"`, lane.Name, kind, who, rest)
	return steps{{register: written.Register, command: command}}
}

// appendLandingLineCall returns the call that appends a landing line. Pass repo as the lane's own register knows it.
func (g *grouper) appendLandingLineCall(kind string, written ident.Lane, pr, repo string) steps {
	rest := ", PR #" + pr
	if spelling := writableRepoName(repo, written.Register.OwnAliases); spelling != "" {
		rest += " into " + spelling + " main"
	}
	return g.appendLineCall(kind, written, rest)
}

// appendFreezeLineCall returns the call that appends a freeze line. Pass repo as the lane's own register knows it.
func (g *grouper) appendFreezeLineCall(kind string, written ident.Lane, repo string) steps {
	switch spelling := writableRepoName(repo, written.Register.OwnAliases); {
	case spelling == "":
		return g.appendLineCall(kind, written, "")
	case register.IsRepo(spelling):
		return g.appendLineCall(kind, written, ": "+spelling+" main")
	default: // A name with no owner is read as a repository only after "into".
		return g.appendLineCall(kind, written, ": into "+spelling+" main")
	}
}

// writableRepoName returns a name for repo that is safe to write in a line, or the empty string if there is none. It
// prefers repo itself. It falls back on an alias of repo if repo has characters that a line cannot contain, or is
// itself an alias of another repository.
func writableRepoName(repo string, aliases register.Repos) string {
	fits := func(name string) bool {
		return register.IsLaneName(strings.ReplaceAll(name, "/", "-")) && aliases.Key(name) == register.Fold(repo)
	}
	if repo == "" || fits(repo) {
		return repo
	}
	for _, alias := range slices.Sorted(maps.Keys(aliases)) {
		if fits(alias) {
			return alias
		}
	}
	return ""
}
