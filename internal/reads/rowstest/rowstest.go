// Package rowstest holds every implementation of loader.Rows to its contract, with one story and rows that were worked out by hand.
package rowstest

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"lanes-index/internal/ident"
	"lanes-index/internal/loader"
	"lanes-index/internal/register"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

// Story has, for each method, rows that it must return and rows that it must not. In one register or in
// its two it gives the same ones, although only dana has the alias by which eli writes some of its lines.
const Story = `
	@dana repos.tsv: short\to/r
	@dana repos.tsv: broken
	@dana aliases.tsv: old\ta
	@dana row a LIVE
	@dana archive/LANES-retired.md: | ` + "`a`" + ` | - | - | - | - | - | ENDED |
	@eli row b LIVE
	@dana 06:00 old CLAIMED o/s#9
	@dana 06:01 old RELEASED o/s#9
	@dana 07:00 a STARTED → home o/s
	@eli 07:01 b STARTED → home short
	@dana 08:00 a CLAIMED o/r#1
	@eli 08:01 b CLAIMED short#01
	@eli 08:02 b OPENED short#2 ← o/r#1 o/s#3
	@dana 08:03 a OPENED o/s#3
	@dana 08:04 c TAKEOVER o/s#3 ← lane:a
	@eli 08:05 d TAKEOVER o/t#4
	@eli 08:06 d RELEASED o/r#1
	@dana 08:07 c RULED → o/r#1 o/r#2 — Straße
	@eli 08:08 b NOTED — an alley
	@dana 08:09 c HANDOFF-REQUESTED
	@eli 08:10 d ENDED
	@eli log/b.md: CLAIMED - o/r#7
	@dana log/c.md: NOTED — lane c, session s2@w, 2026-10-41T00:00Z, lane:c — undated
	@dana 00:10 c [HOLD] o/v master
	@dana 00:20 c [HOLD RELEASED] o/v master
	@dana 09:00 a [HOLD] o/s main
	@dana 09:01 c [LANDING] PR #5 into o/s main
	@dana 09:02 c [LANDED] PR #5
	@dana 09:03 a [HOLD RELEASED] o/s main
	@eli 10:00 b [HOLD] into short main
	@eli 10:01 d [QUEUED-HOLD] into short main
	@eli 10:02 d [LANDED] PR #05 into short main
	@eli 10:03 b [LANDING] PR #2 into short main
	@dana 10:04 c [LANDING] PR #6 into o/s main
	@dana 10:05 c [LANDED] PR #6 into o/t main
	@dana 10:06 c [QUEUED-HOLD] o/u master
	@eli LANES.md: HOLD – lane d: o/t main`

// lanesOfEli are in the second register, where there are two.
var lanesOfEli = []string{"b", "d"}

// Run checks some loaders of Story.
func Run(t *testing.T, registers ident.Registers, rows loader.Rows) {
	t.Helper()
	s := &suite{t: t, ctx: t.Context(), registers: registers, rows: rows, checked: map[string]bool{}}
	s.lines()
	s.lanes()
	s.holds()
	s.landings()
	s.events()
	for method := range reflect.TypeFor[loader.Rows]().Methods() {
		if !s.checked[method.Name] {
			t.Errorf("the suite has no case for %s", method.Name)
		}
	}
}

type suite struct {
	t         *testing.T
	ctx       context.Context
	registers ident.Registers
	rows      loader.Rows
	checked   map[string]bool
}

func (s *suite) lane(name string) ident.Lane {
	if slices.Contains(lanesOfEli, name) {
		return s.registers[len(s.registers)-1].Lane(name)
	}
	return s.registers[0].Lane(name)
}

func at(clock string) int64 { return *register.Epoch("2026-10-05T" + clock + "Z") }

// loaded is what a method returned.
type loaded[Row any] struct {
	rows []Row
	err  error
}

func got[Row any](rows []Row, err error) loaded[Row] { return loaded[Row]{rows, err} }

// inOrder compares some fields of the rows. A row that has a lane must be of that lane's register, and any other of some register.
func (l loaded[Row]) inOrder(s *suite, method, fields string) []string {
	s.t.Helper()
	s.checked[method] = true
	testbed.Must(s.t, l.err)
	for _, row := range l.rows {
		source := story.Table([]Row{row}, "Source")[0]
		isRight := slices.ContainsFunc(s.registers, func(r *ident.Register) bool { return r.Source == source })
		if reflect.ValueOf(row).FieldByName("Lane").IsValid() {
			lane := story.Table([]Row{row}, "Lane")[0]
			isRight = isRight && (lane == "-" || s.lane(lane).Register.Source == source)
		}
		if !isRight {
			s.t.Errorf("%s gave a row of the source %q: %+v", method, source, row)
		}
	}
	return story.Table(l.rows, fields)
}

// are takes the rows in any order. In want they are sorted, with a space between them.
func (l loaded[Row]) are(s *suite, method, fields, want string) {
	s.t.Helper()
	s.same(method, want, slices.Sorted(slices.Values(l.inOrder(s, method, fields))))
}

func (s *suite) same(method, want string, rows []string) {
	s.t.Helper()
	s.checked[method] = true
	if text := strings.Join(rows, " "); text != want {
		s.t.Errorf("%s:\nwant %s\n got %s", method, want, text)
	}
}

func (s *suite) names(method, want string, l loaded[string]) {
	s.t.Helper()
	testbed.Must(s.t, l.err)
	s.same(method, want, slices.Sorted(slices.Values(l.rows)))
}
