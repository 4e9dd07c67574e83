package incident

import (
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
)

// Remedy is one way to end an incident. It is printed, and never run.
type Remedy struct {
	// When says in which case it is the right one.
	When string `json:"when"`
	// Command is one line for sh.
	Command string `json:"command"`
	// Register is the one in which to run it.
	Register *ident.Register `json:"source,omitzero"`
}

// call is one call of the toolkit, in one register.
type call struct {
	in      *ident.Register
	command string
	// aftercare marks one that the incident ends without.
	aftercare bool
}

// calls are to be made in turn.
type calls []call

func asAftercare(steps calls) calls {
	return lists.Map(steps, func(step call) call { return call{step.in, step.command, true} })
}

// offer adds a remedy. A command runs in one register, so a remedy that needs several comes in parts.
// Aftercare alone earns a register no part: it is left to those who work there.
func (i *Incident) offer(when string, steps ...calls) {
	all := slices.Concat(steps...)
	needed := lists.Distinct(lists.Where(all, func(step call) bool { return !step.aftercare }), func(step call) *ident.Register { return step.in })
	for n, in := range needed {
		own := lists.Where(all, func(step call) bool { return step.in == in })
		remedy := Remedy{when, strings.Join(lists.Map(own, func(step call) string { return step.command }), " && "), in}
		if len(needed) > 1 {
			remedy.When += fmt.Sprintf(" (part %d of %d)", n+1, len(needed))
		}
		i.Remedies = append(i.Remedies, remedy)
	}
}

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

// The lane of these three has the name of a log, and the object is spelled as that log has it.

func release(lane ident.Lane, object, why string) calls {
	return calls{{in: lane.Register, command: fmt.Sprintf("LANES_LANE=%s lanes-edit.sh release %s %s", word(lane.Name), word(object), word(why))}}
}

func claim(lane ident.Lane, object string) calls {
	return calls{{in: lane.Register, command: fmt.Sprintf("LANES_LANE=%s lanes-edit.sh claim %s", word(lane.Name), word(object))}}
}

func forceHandoff(lane ident.Lane, why string) calls {
	return calls{{in: lane.Register, command: fmt.Sprintf("lanes-edit.sh request-handoff %s --force %s", word(lane.Name), word(why))}}
}

// appendLine writes a line of LANES.md, for a lane under the name that the line is to have. It stands in double quotes for the
// stamp's sake, which is safe because the grammar allows only letters, digits and /._- in its lane, repository and number.
func (g *grouper) appendLine(kind string, written ident.Lane, rest string) calls {
	who, state := written.Name, g.States.Of(g.Directories.Present(written.Register, written.Name))
	if workstation := record.Value(state.Workstation); register.IsLaneName(workstation) {
		who += " (" + workstation + ")"
	}
	command := fmt.Sprintf(`lanes-edit.sh append-line "%s — lane %s, $(date -u +%%Y-%%m-%%dT%%H:%%M:%%SZ)%s"`, kind, who, rest)
	return calls{{in: written.Register, command: command}}
}

// The repository of these two is as the lane's own register knows it.

func (g *grouper) landingLine(kind string, written ident.Lane, pr, repo string) calls {
	rest := ", PR #" + pr
	if spelling := spell(repo, written.Register.Own); spelling != "" {
		rest += " into " + spelling + " main"
	}
	return g.appendLine(kind, written, rest)
}

func (g *grouper) freezeLine(kind string, written ident.Lane, repo string) calls {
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
