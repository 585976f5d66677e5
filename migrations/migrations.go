// Package migrations embeds the schema, in a folder for each database. A
// released migration is never edited: a change is a new file in every folder.
package migrations

import "embed"

// Files holds the migrations.
//
//go:embed */*.sql
var Files embed.FS
