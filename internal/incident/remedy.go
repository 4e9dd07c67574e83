package incident

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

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
	// Source is the register in which to run it, for an incident between registers.
	Source string `json:"source,omitempty"`
}

// calls are calls of the toolkit, to be made in turn.
type calls []string

func (i *Incident) offer(when string, steps ...calls) {
	i.Remedies = append(i.Remedies, Remedy{When: when, Command: strings.Join(slices.Concat(steps...), " && ")})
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

// The lane of these three is the name of a log, and the object is spelled as that log has it.

func release(lane, object, why string) calls {
	return calls{fmt.Sprintf("LANES_LANE=%s lanes-edit.sh release %s %s", word(lane), word(object), word(why))}
}

func claim(lane, object string) calls {
	return calls{fmt.Sprintf("LANES_LANE=%s lanes-edit.sh claim %s", word(lane), word(object))}
}

func forceHandoff(lane, why string) calls {
	return calls{fmt.Sprintf("lanes-edit.sh request-handoff %s --force %s", word(lane), word(why))}
}

// appendLine writes a line of LANES.md. It stands in double quotes for the stamp's sake, which is safe
// because the grammar allows only letters, digits and /._- in its lane, repository and number.
func (f *finder) appendLine(kind, writtenLane, rest string) calls {
	who := writtenLane
	if workstation := record.Value(f.state(f.Directory.Present(writtenLane)).Workstation); register.IsLaneName(workstation) {
		who += " (" + workstation + ")"
	}
	return calls{fmt.Sprintf(`lanes-edit.sh append-line "%s — lane %s, $(date -u +%%Y-%%m-%%dT%%H:%%M:%%SZ)%s"`, kind, who, rest)}
}

func (f *finder) landingLine(kind, writtenLane, pr, repo string) calls {
	rest := ", PR #" + pr
	if spelling := f.spell(repo); spelling != "" {
		rest += " into " + spelling + " main"
	}
	return f.appendLine(kind, writtenLane, rest)
}

func (f *finder) freezeLine(kind, writtenLane, repo string) calls {
	switch spelling := f.spell(repo); {
	case spelling == "":
		return f.appendLine(kind, writtenLane, "")
	case register.IsRepo(spelling):
		return f.appendLine(kind, writtenLane, ": "+spelling+" main")
	default: // only "into" makes a repository of a name with no owner
		return f.appendLine(kind, writtenLane, ": into "+spelling+" main")
	}
}

// spell finds a name that a line can carry, and that the aliases take to a repository.
// Its own may not do: an alias can lead to any text, or to another alias.
func (f *finder) spell(repo string) string {
	fits := func(name string) bool {
		return register.IsLaneName(strings.ReplaceAll(name, "/", "-")) && f.Aliases.Key(name) == register.Fold(repo)
	}
	if repo == "" || fits(repo) {
		return repo
	}
	for _, alias := range slices.Sorted(maps.Keys(f.Aliases)) {
		if fits(alias) {
			return alias
		}
	}
	return ""
}
