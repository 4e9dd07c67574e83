package story

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/reads/team"
	"lanes-index/internal/record"
	"lanes-index/internal/source/direct"
)

// Registers splits a story at each line such as "== dana", which starts the register of that name.
// A story that has no such line is that of one register, with the empty name.
func Registers(text string) map[string]string {
	stories, name := map[string]string{}, ""
	for line := range strings.Lines(text) {
		if next, starts := strings.CutPrefix(strings.TrimSpace(line), "== "); starts {
			name, stories[next] = next, ""
		} else if strings.TrimSpace(line) != "" {
			stories[name] += line
		}
	}
	if len(stories) == 0 {
		stories[""] = ""
	}
	return stories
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
		if name == "" {
			return ident.Registers{own}, direct.New(tree, own)
		}
		registers, members = append(registers, own), append(members, team.Member{Register: own, Rows: direct.New(tree, own)})
	}
	team.Introduce(registers, lists.Map(registers, func(r *ident.Register) string { return r.Source }))
	return registers, team.Join(members, inTurn)
}

func inTurn(_ context.Context, count int, task func(i int) error) error {
	for i := range count {
		if err := task(i); err != nil {
			return err
		}
	}
	return nil
}
