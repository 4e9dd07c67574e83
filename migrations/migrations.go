// Package migrations embeds the goose files, which are the project's only DDL.
//
// Each Up runs once. Only schema 1's may be replayed, which is how a store of the
// Python indexer's is adopted. Run scripts/generate after adding a file.
package migrations

import "embed"

// Files holds one folder per dialect.
//
//go:embed postgres/*.sql sqlite/*.sql
var Files embed.FS
