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

// Registers gives each line that starts with a name, as in "@dana 08:00 a CLAIMED o/r#1", to the register of that name,
// and each other line to all of them. A story that names none is that of one register, with the empty name.
func Registers(text string) map[string]string {
	stories := map[string]string{}
	for _, named := range owner.FindAllStringSubmatch(text, -1) {
		stories[named[1]] = ""
	}
	if len(stories) == 0 {
		return map[string]string{"": text}
	}
	for line := range strings.Lines(text) {
		named := owner.FindStringSubmatch(line)
		for name := range stories {
			if named == nil || named[1] == name {
				stories[name] += Whole(line)
			}
		}
	}
	return stories
}

var owner = regexp.MustCompile(`(?m)^\t*@(\S+) `)

// Whole is the same story with all its lines in one register.
func Whole(text string) string { return owner.ReplaceAllString(text, "") }

// Team is the reverse of Registers.
func Team(stories map[string]string) (text string) {
	for _, name := range slices.Sorted(maps.Keys(stories)) {
		for line := range strings.Lines(stories[name]) {
			text += "@" + name + " " + strings.Trim(line, "\t\n") + "\n"
		}
	}
	return text
}

// Source is that of a story's register.
func Source(name string) string { return record.RegisterSource + "acme/" + cmp.Or(name, "wip") }

// Rows opens a story's registers from their files: one alone, or several joined.
func Rows(text string) (ident.Registers, loader.Rows) {
	files := map[string]map[string]string{}
	for name, own := range Registers(text) {
		files[name] = Files(own, Now)
	}
	return RowsOf(files)
}

// RowsOf is Rows for files that are written out, by register and path.
func RowsOf(files map[string]map[string]string) (ident.Registers, loader.Rows) {
	var registers ident.Registers
	var members []team.Member
	for _, name := range slices.Sorted(maps.Keys(files)) {
		tree, aliases := TreeOf(files[name])
		own := ident.Alone(Source(name), aliases)
		own.Mirror = tree.HasMirrorMark
		if name == "" {
			return ident.Registers{own}, direct.New(tree, own)
		}
		registers, members = append(registers, own), append(members, team.Member{Register: own, Rows: direct.New(tree, own)})
	}
	team.ShareNamesAndAliases(registers, team.ShortNames(lists.Map(registers, func(r *ident.Register) string { return r.Source })), nil)
	return registers, team.Join(members, InTurn)
}

// InTurn is a team.Together for loaders that have no round trips to share.
func InTurn(_ context.Context, count int, task func(i int) error) error {
	for i := range count {
		if err := task(i); err != nil {
			return err
		}
	}
	return nil
}
