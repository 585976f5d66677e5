package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/scratchpg"
)

// storage is a kind of database.
type storage struct {
	name string
	// newFlags makes an empty database, and returns the flags that name it.
	newFlags func() ([]string, error)
}

var sqlite = storage{name: "SQLite", newFlags: func() ([]string, error) { return nil, nil }}

// target returns the one of two targets that is for this kind of database.
func (s storage) target(onSQLite, onPostgres string) string {
	if s.name == sqlite.name {
		return onSQLite
	}
	return onPostgres
}

// onBoth runs a scenario on SQLite and then on PostgreSQL.
func (b *bench) onBoth(scenario func(storage) error) func() error {
	return func() error {
		if slices.Contains(b.Database, "sqlite") {
			if err := scenario(sqlite); err != nil {
				return err
			}
		}
		if !slices.Contains(b.Database, "postgres") {
			return nil
		}
		return b.withPostgres(scenario)
	}
}

func (b *bench) onPostgres(scenario func(storage) error) func() error {
	return func() error { return b.withPostgres(scenario) }
}

// withPostgres starts a database server for a scenario. It has PostgreSQL's default
// settings, fsync included, and runs on the same cores as everything else.
func (b *bench) withPostgres(scenario func(storage) error) (err error) {
	database, err := scratchpg.Start(b.Dir)
	if errors.Is(err, scratchpg.ErrNotInstalled) {
		b.report("PostgreSQL", "", "not run: %v", err)
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	newFlags := func() ([]string, error) {
		url, err := database.NewDatabase()
		if err == nil && b.PostgresDelay > 0 {
			url, err = behindDelay(url, b.PostgresDelay)
		}
		return []string{"--database-url", url, "--secret-key", secret.NewKey().Encode()}, err
	}
	return scenario(storage{name: "PostgreSQL", newFlags: newFlags})
}

func (b *bench) oneNode(database storage) error { return b.onNodes(database, 1, "at least 0.28") }

func (b *bench) threeNodes(database storage) error { return b.onNodes(database, 3, "") }

// keysAndObjects compares the writes that must read before they insert with plain publishing, on one server.
func (b *bench) keysAndObjects(database storage) error {
	s, _, err := b.serveOn(database, nil, b.receiver.plain.URL+fastPath)
	if err != nil {
		return err
	}
	defer s.stop()
	nodes := []*server{s}
	objects := orders(b.Events)
	objects.asObjects = true
	for _, subject := range []candidate{
		{"random ids and keys", keyedOrders(b.Events), nodes},
		{"object writes", objects, nodes},
	} {
		found, err := b.compare(subject, candidate{"plain", orders(b.Events), nodes})
		if err != nil {
			return err
		}
		b.report("Throughput, "+database.name+", "+subject.name, "at least 0.7",
			"%.2f of plain publishing (%.0f/s against %.0f/s)", found.ratio, found.rate, found.baselineRate)
	}
	return nil
}

func (b *bench) onNodes(database storage, count int, target string) error {
	installed, err := b.install(database)
	if err != nil {
		return err
	}
	nodes := make([]*server, count)
	for i := range nodes {
		nodes[i], err = b.serve(installed)
		if err != nil {
			return err
		}
		defer nodes[i].stop()
	}
	if _, err := nodes[0].subscribe(b.ctx, "order.*", b.receiver.plain.URL+fastPath); err != nil {
		return err
	}
	return b.againstRelay(fmt.Sprintf("PostgreSQL, %d node(s)", count), target, orders(b.Events), nodes...)
}
