package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/secret/keyring"
	"github.com/arauto-webhooks/arauto/store"
)

const afterTransfer = `Transferred; every count matches. Start each node with --database-url and the same --secret-key
(if you never gave one, the content of %s). Arauto will not serve %s again.
`

type transferCommand struct{ storageFlags }

func (cmd transferCommand) Run(c *console) (err error) {
	if cmd.DatabaseURL == "" {
		return errors.New("--database-url must name the empty PostgreSQL database to transfer into")
	}
	source := storageFlags{Data: cmd.Data, SecretKey: cmd.SecretKey, PreviousSecretKey: cmd.PreviousSecretKey}
	if err := source.checkDatabaseExists(); err != nil {
		return err
	}
	// Hold the folder's lock throughout, so that no server writes data that the copy would miss.
	release, err := source.lockFolder()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	// Opening each database migrates it and checks it against the same secret key.
	sqlite, err := source.openEvenIfTransferred(c.ctx)
	if err != nil {
		return err
	}
	ring, err := source.ensureKeys(c.ctx, sqlite)
	if err := errors.Join(err, sqlite.Close()); err != nil {
		return err
	}
	target := storageFlags{DatabaseURL: cmd.DatabaseURL}.withKeys(ring)
	postgres, err := target.open(c.ctx)
	if errors.Is(err, keyring.ErrWrongKey) {
		return fmt.Errorf("--database-url must name an empty database: %w", err)
	}
	if err != nil {
		return err
	}
	if err := postgres.Close(); err != nil {
		return err
	}
	report := func(table string, copied, total int64) {
		fmt.Fprintf(c.stdout, "%-20s %d of %d rows\n", table, copied, total)
	}
	err = source.markingAsTransferred(func() error {
		return store.Transfer(c.ctx, source.databasePath(), strings.TrimSpace(cmd.DatabaseURL), report)
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(c.stdout, afterTransfer, source.keyPath(), cmd.Data)
	return nil
}

// markingAsTransferred runs transfer. It writes the mark first, so that no crash leaves two servable copies.
func (f storageFlags) markingAsTransferred(transfer func() error) error {
	if f.isTransferred() {
		return transfer()
	}
	err := writeAtomically(f.transferMark(), func(temporary string) error {
		return os.WriteFile(temporary, []byte("arauto transfer has copied this folder to PostgreSQL.\n"), 0o600)
	})
	if err != nil {
		return err
	}
	if err := transfer(); err != nil {
		return errors.Join(err, os.Remove(f.transferMark()))
	}
	return nil
}
