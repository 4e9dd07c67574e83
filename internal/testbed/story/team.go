package story

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/reads/team"
	"lanes-index/internal/record"
	"lanes-index/internal/source/direct"
)

// Registers splits a story into one story for each register, by name. A line that starts with a name, as in "@dana
// 08:00 a CLAIMED o/r#1", goes to that register, and any other line goes to all of them. A story without such names is
// one register, whose name is empty.
func Registers(text string) map[string]string {
	stories := map[string]string{}
	for _, named := range registerPrefixPattern.FindAllStringSubmatch(text, -1) {
		stories[named[1]] = ""
	}
	if len(stories) == 0 {
		return map[string]string{"": text}
	}
	for line := range strings.Lines(text) {
		named := registerPrefixPattern.FindStringSubmatch(line)
		for name := range stories {
			if named == nil || named[1] == name {
				stories[name] += AsOneRegister(line)
			}
		}
	}
	return stories
}

var registerPrefixPattern = regexp.MustCompile(`(?m)^\t*@(\S+) `)

// AsOneRegister returns the story without its @name prefixes, so that all its lines are in one register.
func AsOneRegister(text string) string { return registerPrefixPattern.ReplaceAllString(text, "") }

// Team joins the stories of several registers into one story, with an @name prefix on each line. It is the reverse of
// Registers.
func Team(stories map[string]string) (text string) {
	for _, name := range slices.Sorted(maps.Keys(stories)) {
		for line := range strings.Lines(stories[name]) {
			text += "@" + name + " " + strings.Trim(line, "\t\n") + "\n"
		}
	}
	return text
}

// Source returns the name under which a story's register is indexed, such as register:acme/dana for "dana". The empty
// name gives register:acme/wip.
func Source(name string) string { return record.RegisterSource + "acme/" + cmp.Or(name, "wip") }

// Rows returns a story's registers, and a loader that reads their files. Several registers are joined as a team.
func Rows(text string) (ident.Registers, loader.Rows) {
	files := map[string]map[string]string{}
	for name, registerStory := range Registers(text) {
		files[name] = Files(registerStory, Now)
	}
	return RowsOf(files)
}

// RowsOf is like Rows, but takes the full text of each file, by register and path.
func RowsOf(files map[string]map[string]string) (ident.Registers, loader.Rows) {
	var registers ident.Registers
	var members []team.Member
	for _, name := range slices.Sorted(maps.Keys(files)) {
		tree, aliases := TreeOf(files[name])
		reg := ident.Alone(Source(name), aliases)
		reg.Mirror = tree.HasMirrorMark
		if name == "" {
			return ident.Registers{reg}, direct.New(tree, reg)
		}
		registers, members = append(registers, reg), append(members, team.Member{Register: reg, Rows: direct.New(tree, reg)})
	}
	team.ShareNamesAndAliases(registers, team.ShortNames(lists.Map(registers, func(r *ident.Register) string { return r.Source })), nil)
	return registers, team.Join(members, RunInTurn)
}

// RunInTurn runs the tasks one after another. It is a team.BatchRunner for loaders that have no round trips to share.
func RunInTurn(_ context.Context, count int, task func(i int) error) error {
	for i := range count {
		if err := task(i); err != nil {
			return err
		}
	}
	return nil
}
