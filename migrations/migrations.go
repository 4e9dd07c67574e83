// Package migrations embeds the goose files, which are the project's only DDL.
//
// A file is named NNNNN_schemaS_what.sql, where S is the schema that it helps to
// build. Every Up can be replayed over a store that already has its objects.
package migrations

import "embed"

// Files holds one folder per dialect.
//
//go:embed postgres/*.sql sqlite/*.sql
var Files embed.FS
