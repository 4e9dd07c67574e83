package ident

import (
	"cmp"
	"slices"
	"strconv"

	"lanes-index/internal/lists"
	"lanes-index/internal/register"
)

// Line is where a line stands. Its JSON fields are a contract.
type Line struct {
	File     string    `json:"file"`
	Ordinal  int64     `json:"ordinal"`
	Register *Register `json:"source,omitzero"`
}

// Line is one of the register's.
func (r *Register) Line(file string, ordinal int64) Line { return Line{file, ordinal, r} }

func (l Line) String() string {
	return l.Register.Label() + l.File + ":" + strconv.FormatInt(l.Ordinal, 10)
}

// Compare orders lines by path, then by register, and then as their file has them.
func (l Line) Compare(other Line) int {
	switch {
	case l.File != other.File:
		return cmp.Compare(l.File, other.File)
	case l.Register != other.Register:
		return cmp.Compare(l.Register.Source, other.Register.Source)
	}
	return cmp.Compare(l.Ordinal, other.Ordinal)
}

// Interleave sorts items by their lines, but merges the registers' copies of LANES.md by the stamps.
// Each copy keeps its own order, so an item without a stamp, or with an early one, stays behind the one before it.
func Interleave[T any](items []T, line func(T) Line, stamp func(T) string) {
	slices.SortStableFunc(items, func(a, b T) int { return line(a).Compare(line(b)) })
	inLanesFile := func(item T) bool { return line(item).File == register.RegisterPath }
	start := slices.IndexFunc(items, inLanesFile)
	if start < 0 {
		return
	}
	end := start
	for end < len(items) && inLanesFile(items[end]) {
		end++
	}
	if line(items[start]).Register == line(items[end-1]).Register {
		return
	}
	type timed struct {
		item    T
		reached int64
	}
	reached := map[*Register]int64{}
	merged := lists.Map(items[start:end], func(item T) timed {
		own := line(item).Register
		if epoch := register.Epoch(stamp(item)); epoch != nil {
			reached[own] = max(reached[own], *epoch)
		}
		return timed{item, reached[own]}
	})
	slices.SortStableFunc(merged, func(a, b timed) int { return cmp.Compare(a.reached, b.reached) })
	for i, each := range merged {
		items[start+i] = each.item
	}
}
