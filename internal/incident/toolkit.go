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

// This file writes the calls of lanes-edit.sh, and knows which of them it refuses.
// A lane has its present name unless it is called written, and an object is spelled as its own register knows it.

// noSession stands where the toolkit insists on an id, and none is known.
const noSession = "00000000-0000-0000-0000-000000000000"

// StillAtWork is the note with which a remedy ends a lane's silence.
const StillAtWork = "still at work"

// word keeps register text one word, and text. What a terminal could not show is spelled in octal, so that the command can be copied.
func word(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return quote.Shell(text)
	}
	var octal strings.Builder
	for _, c := range []byte(text) {
		fmt.Fprintf(&octal, `\%03o`, c)
	}
	return `"$(printf '` + octal.String() + `')"`
}

// whyNotCallable says why no call can act as a lane, or is empty if one can. Only a row in LANES.md is sure to keep the toolkit
// from following a name through aliases.tsv, and so from writing as another lane.
func (g *grouper) whyNotCallable(lane ident.Lane) string {
	directory := g.Directories.Of(lane.Register)
	other := directory.RenamedTo(lane.Name)
	switch {
	case !register.IsLaneName(lane.Name) || strings.ContainsAny(lane.Name[:1], ".-"):
		return fmt.Sprintf("The toolkit refuses %s as a lane's name", Quoted(lane.Name))
	case other != "" && (g.States.Of(lane).Archived != 0 || directory.IsOnCycle(lane.Name)):
		return fmt.Sprintf("The toolkit may take the name %s for %s, to which it was once renamed", short(lane.Name), short(other))
	}
	return ""
}

func (g *grouper) isCallable(lane ident.Lane) bool { return g.whyNotCallable(lane) == "" }

// isCallableObject refuses a leading dash too, which would be read as an option.
func isCallableObject(in *ident.Register, object string) bool {
	repo, _, isChange := strings.Cut(object, ":")
	return register.IsObject(in.Own.SpellOut(object)) && (!isChange || register.IsRepo(repo)) && object[0] != '-'
}

// asLane is a call that writes to a lane's log. The toolkit takes the session from the lane's row, and must be given one where that has none.
func (g *grouper) asLane(lane ident.Lane, arguments ...string) steps {
	if why := g.whyNotCallable(lane); why != "" {
		return refusal(lane.Register, "%s: append the line to its log by hand, and push it.", why)
	}
	settings := "LANES_LANE=" + lane.Name
	if state := g.States.Of(lane); state.RowSession == nil {
		settings += " LANES_SESSION=" + word(cmp.Or(record.Value(state.OwnSession), noSession))
	}
	return steps{{in: lane.Register, command: settings + " lanes-edit.sh " + strings.Join(lists.Map(arguments, word), " ")}}
}

// onObjectAs is asLane for a call that writes a line with some verb on an object.
func (g *grouper) onObjectAs(lane ident.Lane, verb, object string, arguments ...string) steps {
	if !isCallableObject(lane.Register, object) {
		return refusal(lane.Register, "The toolkit refuses %s as an object: by hand, append a %s line on exactly that text to the log of %s, and push it.", Quoted(object), verb, lane)
	}
	return g.asLane(lane, arguments...)
}

// signed marks the text of a line that ends or renews something, so that it does not make a dead lane look alive.
func signed(text string) string { return text + " " + register.ByRemedy }

func commenting(object string, call steps) steps {
	call[0].commentsOn = rules.ParseObject(object, call[0].in.Own)
	return call
}

// release takes a reason that starts with our own words. A lane's name in it may hold what the toolkit refuses in free text.
func (g *grouper) release(lane ident.Lane, object, why string) steps {
	why = strings.Join(strings.Fields(strings.ReplaceAll(why, "—", " ")), " ")
	return commenting(object, g.onObjectAs(lane, register.Released, object, "release", object, signed(why)))
}

func (g *grouper) claim(lane ident.Lane, object string) steps {
	return commenting(object, g.onObjectAs(lane, register.Claimed, object, "claim", object))
}

func (g *grouper) log(lane ident.Lane, verb, object string, rest ...string) steps {
	return g.onObjectAs(lane, verb, object, append([]string{"log", verb, object}, rest...)...)
}

func (g *grouper) note(lane ident.Lane, text string) steps {
	return g.asLane(lane, "log", register.Noted, register.LanePrefix+lane.Name, text)
}

func (g *grouper) forceHandoff(lane ident.Lane, why string) steps {
	switch {
	case !g.States.IsBound(lane):
		return refusal(lane.Register, "The toolkit forces no handoff of %s, since no session is bound to it. Start or resume the lane, which answers the request.", lane)
	case !g.isCallable(lane):
		return g.asLane(lane)
	}
	command := fmt.Sprintf(`LANES_LANE=%s lanes-edit.sh request-handoff %[1]s --force %s --session "${LANES_SESSION:-${CLAUDE_CODE_SESSION_ID:-%s}}"`, lane.Name, word(why), noSession)
	return slices.Concat(steps{{in: lane.Register, command: command}},
		effect(lane.Register, "It locks out whichever session is bound to %s by then, even a live one.", lane.Name),
		effect(lane.Register, "A managed lane refuses it; ask its manager instead."))
}

// appendLine writes a line of LANES.md, for a lane under the name that the line is to have. It stands in double quotes for the
// stamp's sake, which is safe because the grammar allows only letters, digits and /._- in its lane, repository and number.
func (g *grouper) appendLine(kind string, written ident.Lane, rest string) steps {
	switch kind {
	case register.Landed:
		rest += " → " + register.RecordedLate
	case register.LandingWithdrawn, register.HoldReleased, register.HoldRefresh:
		rest = signed(rest)
	}
	lane, who := g.Directories.Present(written.Register, written.Name), written.Name
	if why := g.whyNotCallable(lane); why != "" {
		return refusal(lane.Register, "%s: append a %s line to LANES.md by hand, and push it.", why, kind)
	}
	if workstation := record.Value(g.States.Of(lane).Workstation); register.IsLaneName(workstation) {
		who += " (" + workstation + ")"
	}
	command := fmt.Sprintf(`LANES_LANE=%s lanes-edit.sh append-line "%s — lane %s, $(date -u +%%Y-%%m-%%dT%%H:%%M:%%SZ)%s"`, lane.Name, kind, who, rest)
	return steps{{in: written.Register, command: command}}
}

// The repository of these two is as the lane's own register knows it.

func (g *grouper) landingLine(kind string, written ident.Lane, pr, repo string) steps {
	rest := ", PR #" + pr
	if spelling := spell(repo, written.Register.Own); spelling != "" {
		rest += " into " + spelling + " main"
	}
	return g.appendLine(kind, written, rest)
}

func (g *grouper) freezeLine(kind string, written ident.Lane, repo string) steps {
	switch spelling := spell(repo, written.Register.Own); {
	case spelling == "":
		return g.appendLine(kind, written, "")
	case register.IsRepo(spelling):
		return g.appendLine(kind, written, ": "+spelling+" main")
	default: // only "into" makes a repository of a name with no owner
		return g.appendLine(kind, written, ": into "+spelling+" main")
	}
}

// spell finds a name that a line can carry, and that the aliases take to a repository.
// Its own may not do: an alias can lead to any text, or to another alias.
func spell(repo string, aliases register.Repos) string {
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
