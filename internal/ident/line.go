package ident

import (
	"cmp"
	"slices"
	"strconv"

	"lanes-index/internal/lists"
	"lanes-index/internal/register"
)

// Line locates a line by its register, its file and its number in that file. Other programs rely on its JSON fields.
type Line struct {
	File     string    `json:"file"`
	Ordinal  int64     `json:"ordinal"`
	Register *Register `json:"source,omitzero"`
}

// Line returns the location of a line in one of the register's files.
func (r *Register) Line(file string, ordinal int64) Line { return Line{file, ordinal, r} }

// String returns the location as file:number, after the register's label if it has one.
func (l Line) String() string {
	return l.Register.Label() + l.File + ":" + strconv.FormatInt(l.Ordinal, 10)
}

// Compare orders lines by the path of their file, then by register, and then by line number.
func (l Line) Compare(other Line) int {
	switch {
	case l.File != other.File:
		return cmp.Compare(l.File, other.File)
	case l.Register != other.Register:
		return cmp.Compare(l.Register.Source, other.Register.Source)
	}
	return cmp.Compare(l.Ordinal, other.Ordinal)
}

// SortByLineAndStamp sorts items by the location of their lines, but merges the items of several registers' LANES.md
// files by their stamps. Each file keeps its order, so an item with no stamp, or an early one, stays behind the item
// above it.
func SortByLineAndStamp[T any](items []T, line func(T) Line, stamp func(T) string) {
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
	type timedItem struct {
		item      T
		sortEpoch int64
	}
	latestEpoch := map[*Register]int64{}
	merged := lists.Map(items[start:end], func(item T) timedItem {
		itemRegister := line(item).Register
		if epoch := register.Epoch(stamp(item)); epoch != nil {
			latestEpoch[itemRegister] = max(latestEpoch[itemRegister], *epoch)
		}
		return timedItem{item, latestEpoch[itemRegister]}
	})
	slices.SortStableFunc(merged, func(a, b timedItem) int { return cmp.Compare(a.sortEpoch, b.sortEpoch) })
	for i, each := range merged {
		items[start+i] = each.item
	}
}
