// Package team makes one set of loaders out of several registers'. It asks them all in shared round trips,
// each in its own spellings, and joins their rows under the names that they share. It joins no answers.
package team

import (
	"context"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
)

// Member is a register, and its own loaders.
type Member struct {
	*ident.Register
	Rows loader.Rows
}

// Together runs so many tasks that read, and returns the first error.
type Together func(ctx context.Context, count int, task func(i int) error) error

// Join takes members whose aliases have been shared, in the order of their sources.
func Join(members []Member, together Together) loader.Rows {
	return &joined{lists.Map(members, newMember), together}
}

// joined is loader.Rows, which describes its methods.
type joined struct {
	members  []*member
	together Together
}

func (j *joined) of(source string) *member {
	return j.members[slices.IndexFunc(j.members, func(m *member) bool { return m.Source == source })]
}

// Each makes some loads in shared round trips, and returns their results in order.
func Each[Ask, T any](ctx context.Context, together Together, asks []Ask, load func(Ask) (T, error)) ([]T, error) {
	results := make([]T, len(asks))
	err := together(ctx, len(asks), func(i int) (err error) {
		results[i], err = load(asks[i])
		return err
	})
	return results, err
}

// rows joins what every member loads.
func rows[Row any](ctx context.Context, j *joined, load func(*member) ([]Row, error)) ([]Row, error) {
	parts, err := Each(ctx, j.together, j.members, load)
	return slices.Concat(parts...), err
}

// sets is rows for several tables at once.
func sets(ctx context.Context, j *joined, load func(*member) (record.Set, error)) (all record.Set, _ error) {
	parts, err := Each(ctx, j.together, j.members, load)
	for _, part := range parts {
		all.Append(part)
	}
	return all, err
}

// names is rows for a list of names, each of which is to come once.
func names(ctx context.Context, j *joined, load func(*member) ([]string, error)) ([]string, error) {
	all, err := rows(ctx, j, load)
	slices.Sort(all)
	return slices.Compact(all), err
}

// rowsBySpelling is rows for a loader that takes one name, which a member may have under several spellings.
func rowsBySpelling[Name, Row any](ctx context.Context, j *joined, spell func(*member) []Name, load func(*member, Name) ([]Row, error)) ([]Row, error) {
	type ask struct {
		member *member
		name   Name
	}
	var asks []ask
	for _, m := range j.members {
		for _, name := range spell(m) {
			asks = append(asks, ask{m, name})
		}
	}
	parts, err := Each(ctx, j.together, asks, func(a ask) ([]Row, error) { return load(a.member, a.name) })
	return slices.Concat(parts...), err
}
