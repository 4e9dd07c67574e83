// Package rowstest checks that an implementation of loader.Rows keeps the interface's contract. It uses one story, and
// expected rows that were worked out from that contract.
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

// Story is the test data, which has rows that each method must return and rows that it must not. It gives the same rows
// whether it is read as one register or as the two registers dana and eli, although only dana defines the alias that
// some of eli's lines use.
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

// lanesOfEli names the lanes that are in the second register when Story is read as two registers.
var lanesOfEli = []string{"b", "d"}

// Run checks every method of rows, which must be a loader of Story. It also fails if a method has no case.
func Run(t *testing.T, registers ident.Registers, rows loader.Rows) {
	t.Helper()
	s := &suite{t: t, ctx: t.Context(), registers: registers, rows: rows, checkedMethods: map[string]bool{}}
	s.checkLines()
	s.checkLanes()
	s.checkHolds()
	s.checkLandings()
	s.checkEvents()
	for method := range reflect.TypeFor[loader.Rows]().Methods() {
		if !s.checkedMethods[method.Name] {
			t.Errorf("the suite has no case for %s", method.Name)
		}
	}
}

// suite holds the loader under test, and records which of its methods have been checked.
type suite struct {
	t              *testing.T
	ctx            context.Context
	registers      ident.Registers
	rows           loader.Rows
	checkedMethods map[string]bool
}

// lane returns the named lane of Story, in the register that has it.
func (s *suite) lane(name string) ident.Lane {
	if slices.Contains(lanesOfEli, name) {
		return s.registers[len(s.registers)-1].Lane(name)
	}
	return s.registers[0].Lane(name)
}

// epochAt returns the Unix time of a clock time, such as "09:02", on the day of the story.
func epochAt(clock string) int64 { return *register.Epoch("2026-10-05T" + clock + "Z") }

// loadResult holds the rows and the error that a loader's method returned.
type loadResult[Row any] struct {
	rows []Row
	err  error
}

// resultOf wraps the results of a loader's method, so that a check can be chained onto the call.
func resultOf[Row any](rows []Row, err error) loadResult[Row] { return loadResult[Row]{rows, err} }

// fieldsInOrder returns the named fields of each row as text, in the loader's order. It also checks each row's source:
// a row with a lane must come from that lane's register, and any other row from one of the registers.
func (l loadResult[Row]) fieldsInOrder(s *suite, method, fields string) []string {
	s.t.Helper()
	s.checkedMethods[method] = true
	testbed.Must(s.t, l.err)
	for _, row := range l.rows {
		source := story.Table([]Row{row}, "Source")[0]
		hasRightSource := slices.ContainsFunc(s.registers, func(r *ident.Register) bool { return r.Source == source })
		if reflect.ValueOf(row).FieldByName("Lane").IsValid() {
			lane := story.Table([]Row{row}, "Lane")[0]
			hasRightSource = hasRightSource && (lane == "-" || s.lane(lane).Register.Source == source)
		}
		if !hasRightSource {
			s.t.Errorf("%s gave a row of the source %q: %+v", method, source, row)
		}
	}
	return story.Table(l.rows, fields)
}

// expectRows checks the named fields of the rows, which may come in any order. want lists the rows sorted, with spaces
// between them.
func (l loadResult[Row]) expectRows(s *suite, method, fields, want string) {
	s.t.Helper()
	s.expectInOrder(method, want, slices.Sorted(slices.Values(l.fieldsInOrder(s, method, fields))))
}

// expectInOrder checks that rows, joined by spaces, equal want, and records that the method has been checked.
func (s *suite) expectInOrder(method, want string, rows []string) {
	s.t.Helper()
	s.checkedMethods[method] = true
	if text := strings.Join(rows, " "); text != want {
		s.t.Errorf("%s:\nwant %s\n got %s", method, want, text)
	}
}

// expectNames checks a list of strings, which may come in any order. want lists them sorted, with spaces between them.
func (s *suite) expectNames(method, want string, l loadResult[string]) {
	s.t.Helper()
	testbed.Must(s.t, l.err)
	s.expectInOrder(method, want, slices.Sorted(slices.Values(l.rows)))
}
