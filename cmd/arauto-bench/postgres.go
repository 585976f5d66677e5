package main

import (
	"errors"
	"fmt"

	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/scratchpg"
)

// postgres measures one node, then three. The database server has PostgreSQL's default
// settings, fsync included, and runs on the same cores as everything else.
func (b *bench) postgres() (err error) {
	database, err := scratchpg.Start(b.Dir)
	if errors.Is(err, scratchpg.ErrNotInstalled) {
		b.report("Throughput, PostgreSQL", "", "not run: %v", err)
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	if err := b.onPostgres(database, 1, "at least 0.15"); err != nil {
		return err
	}
	return b.onPostgres(database, 3, "")
}

func (b *bench) onPostgres(database *scratchpg.Server, count int, target string) error {
	url, err := database.NewDatabase()
	if err != nil {
		return err
	}
	installed, err := b.install("--database-url", url, "--secret-key", secret.NewKey().Encode())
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
