// Package people holds the SQL about accounts, teams, workspaces, API keys and sign-ins. It follows the conventions of
// package store, whose Store has this one as People.
//
// An account is a row of people, and a sign-in belongs to it and to no workspace. Each request reads the person's
// memberships, so a removal or a new role applies at once. Operators are the members of the built-in workspace, whose
// seq is -1. A row of operator_visits, written with its audit entry, lets an operator into a customer's workspace.
//
// Every change to a team takes one lock, and checks under it that its actor still has their role.
// Tokens, links and recovery codes are stored only as hashes.
package people

import "github.com/arauto-webhooks/arauto/store/internal/db"

// Store is the part of a database that is about people.
type Store struct{ db *db.DB }

// New returns the store on an open database.
func New(database *db.DB) *Store { return &Store{db: database} }
