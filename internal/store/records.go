package store

import (
	"context"

	"lanes-index/db"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/store/driver"
)

// Records loads the stored rows of one source. It implements loader.Rows for one register of the index, and that
// interface gives the full contract of most of its methods.
type Records struct {
	store  *Store
	conn   driver.Conn
	source string
}

var _ loader.Rows = Records{}

// Records returns a loader of one source's rows.
func (s *Store) Records(source string) Records { return Records{s, s.conn, source} }

func (r Records) explain(err error) error { return r.store.explain(err) }

// Tables loads all of the source's rows in the given tables.
func (r Records) Tables(ctx context.Context, tables ...record.Table) (record.Set, error) {
	return r.store.Rows(ctx, r.source, tables...)
}

// RowsPerTable counts the source's rows in each of the tables that record.Tables lists.
func (r Records) RowsPerTable(ctx context.Context) ([]db.RowsPerTableRow, error) {
	counts, err := r.conn.RowsPerTable(ctx, r.source)
	return counts, r.explain(err)
}

// Repos loads the repository aliases with which the source's rows were derived.
func (r Records) Repos(ctx context.Context) (register.Repos, error) {
	rows, err := r.Tables(ctx, record.RepoAliases)
	repos := register.Repos{}
	for _, row := range rows.RepoAliases {
		repos[row.Alias] = row.RepoSpelling
	}
	return repos, err
}

// ResumeState loads the state that the last sync left so that the next sync derives only new lines.
func (r Records) ResumeState(ctx context.Context) (string, error) {
	row, err := r.conn.GetDerivation(ctx, r.source)
	return row.Memo, r.explain(err)
}
