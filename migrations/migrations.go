// Package migrations embeds the schema, in a folder for each database. A
// released migration is never edited: a change is a new file in every folder.
package migrations

import (
	"embed"
	"io/fs"
)

//go:embed */*.sql
var files embed.FS

// SQLite returns the migrations for SQLite.
func SQLite() fs.FS { return folder("sqlite") }

// Postgres returns the migrations for PostgreSQL.
func Postgres() fs.FS { return folder("postgres") }

func folder(name string) fs.FS {
	sub, _ := fs.Sub(files, name) // It fails only for a name that is no valid path.
	return sub
}
