// Package team joins the loaders of several registers into one loader.Rows. It asks each register under that register's
// own names for the repositories, and returns the rows under the names that the whole team uses. The queries share
// round trips to the store. Only rows are joined here, and package reads works out each answer from the joined rows.
package team

import (
	"context"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
)

// Member is one register of a team, with the loader of that register's rows.
type Member struct {
	*ident.Register
	Rows loader.Rows
}

// BatchRunner runs count tasks that read rows, so that they can share round trips, and returns the first error.
type BatchRunner func(ctx context.Context, count int, task func(i int) error) error

// Join returns one loader over the rows of all the members. The members must be sorted by source, and must have been
// through ShareNamesAndAliases.
func Join(members []Member, together BatchRunner) loader.Rows {
	return &joinedLoader{lists.Map(members, newMember), together}
}

// joinedLoader implements loader.Rows over several registers. That interface documents its methods.
type joinedLoader struct {
	members  []*member
	together BatchRunner
}

func (j *joinedLoader) memberOf(source string) *member {
	return j.members[slices.IndexFunc(j.members, func(m *member) bool { return m.Source == source })]
}

// Each calls load once for each item of asks, and returns the results in the same order. It runs the calls through
// together, so that their queries can share round trips to the store.
func Each[Ask, T any](ctx context.Context, together BatchRunner, asks []Ask, load func(Ask) (T, error)) ([]T, error) {
	results := make([]T, len(asks))
	err := together(ctx, len(asks), func(i int) (err error) {
		results[i], err = load(asks[i])
		return err
	})
	return results, err
}

// joinRows calls load for every member, and concatenates the rows.
func joinRows[Row any](ctx context.Context, j *joinedLoader, load func(*member) ([]Row, error)) ([]Row, error) {
	parts, err := Each(ctx, j.together, j.members, load)
	return slices.Concat(parts...), err
}

// joinSets calls load for every member, and appends the rows table by table.
func joinSets(ctx context.Context, j *joinedLoader, load func(*member) (record.Set, error)) (all record.Set, _ error) {
	parts, err := Each(ctx, j.together, j.members, load)
	for _, part := range parts {
		all.Append(part)
	}
	return all, err
}

// joinNames calls load for every member, and returns the names sorted and without repeats.
func joinNames(ctx context.Context, j *joinedLoader, load func(*member) ([]string, error)) ([]string, error) {
	all, err := joinRows(ctx, j, load)
	slices.Sort(all)
	return slices.Compact(all), err
}

// joinRowsBySpelling calls load for each spelling that each member may have of one name, and concatenates the rows. It
// is for the methods of loader.Rows that take a single name and not a list.
func joinRowsBySpelling[Name, Row any](ctx context.Context, j *joinedLoader, spellings func(*member) []Name, load func(*member, Name) ([]Row, error)) ([]Row, error) {
	type request struct {
		member *member
		name   Name
	}
	var requests []request
	for _, m := range j.members {
		for _, name := range spellings(m) {
			requests = append(requests, request{m, name})
		}
	}
	parts, err := Each(ctx, j.together, requests, func(a request) ([]Row, error) { return load(a.member, a.name) })
	return slices.Concat(parts...), err
}
