// Package migrations embeds the goose files, which are the project's only DDL.
//
// Each file is applied once. Only the files of schema 1 may run on a store that already has their tables, which is how
// a store that the Python indexer made is adopted. Run scripts/generate after adding a file.
package migrations

import "embed"

// Files holds the migration files, in one folder for each dialect.
//
//go:embed postgres/*.sql sqlite/*.sql
var Files embed.FS
