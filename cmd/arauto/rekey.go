package main

import (
	"errors"
	"fmt"

	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/delivery/secret/keyring"
)

type rekeyCommand struct{ storageFlags }

func (cmd rekeyCommand) Run(c *console) (err error) {
	if cmd.DatabaseURL == "" {
		if err := cmd.checkDatabaseExists(); err != nil {
			return err
		}
	}
	ring, err := cmd.givenKeys()
	if err != nil {
		return err
	}
	if ring == nil {
		return errors.New("give the new key in --secret-key; `openssl rand -base64 32` makes one")
	}
	inFile, err := cmd.keyInFile()
	if err != nil {
		return err
	}
	if ring.Previous == nil {
		ring.Previous = inFile
	}

	s, err := cmd.withKeys(*ring).open(c.ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	resealed, err := ring.Rekey(c.ctx, s)
	if err != nil {
		return err
	}
	fmt.Fprintf(c.stdout, "Everything is encrypted with the key in --secret-key (values encrypted anew: %d).\n",
		resealed)
	if err := cmd.updateKeyFile(c, *ring, inFile); err != nil {
		return err
	}
	fmt.Fprintln(c.stdout, "Only backups from before now need the previous key.")
	return nil
}

// updateKeyFile writes the new key to the key file if that held the previous key. It runs last, so that after a crash
// the same command still finds the previous key there and can finish.
func (cmd rekeyCommand) updateKeyFile(c *console, ring keyring.Ring, inFile *secret.Key) error {
	if inFile == nil || *inFile == ring.Current || *inFile != *ring.Previous {
		return nil
	}
	if cmd.PreviousSecretKey == "" {
		// The file may be the only copy of the key that older backups need.
		kept := fmt.Sprintf("%s.previous-%x", cmd.keyPath(), inFile.Fingerprint()[:4])
		if err := writeKey(kept, *inFile); err != nil {
			return err
		}
		fmt.Fprintf(c.stdout, "The previous key is now in %s; move it to where you keep keys.\n", kept)
	}
	if err := writeKey(cmd.keyPath(), ring.Current); err != nil {
		return err
	}
	fmt.Fprintf(c.stdout, "%s now holds the new key.\n", cmd.keyPath())
	return nil
}
