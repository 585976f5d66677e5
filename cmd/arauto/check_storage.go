package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/secret/keyring"
	"github.com/arauto-webhooks/arauto/store"
)

const (
	aboutStorage = "storage"
	aboutKey     = "secret key"
)

// checkStorage checks the database and also the secret key, because the database records which key is right.
func (f storageFlags) checkStorage(ctx context.Context, report *checkReport) (_ store.Inspection, isReadable bool) {
	ring, keyErr := f.givenKeys()
	lacksKeyOf := func([]byte) bool { return false }
	if ring != nil {
		lacksKeyOf = ring.Box().LacksKeyOf
	}
	if err := f.checkNotTransferred(); err != nil {
		report.fail(aboutStorage, err.Error(), "")
	}
	database, err := f.inspect(ctx, lacksKeyOf)
	isReadable = f.reportDatabase(report, database, err)
	switch {
	case keyErr != nil:
		report.fail(aboutKey, keyErr.Error(), "")
	case isReadable:
		f.reportKey(report, database, ring)
	default:
		report.note(aboutKey, "not checked, as that takes the database", "")
	}
	return database, isReadable
}

func (f storageFlags) inspect(ctx context.Context, lacksKeyOf func([]byte) bool) (store.Inspection, error) {
	if f.DatabaseURL != "" {
		return store.InspectPostgres(ctx, strings.TrimSpace(f.DatabaseURL), lacksKeyOf)
	}
	database, err := store.InspectSQLite(ctx, f.databasePath(), lacksKeyOf)
	if err == nil && database.WriteFailure == nil {
		database.WriteFailure = tryWriting(f.Data)
	}
	return database, err
}

// tryWriting writes a file to detect a full disk, which a rolled-back write to the database would not reveal.
func tryWriting(folder string) error {
	const size = 1 << 20
	file, err := os.CreateTemp(folder, ".arauto-check-")
	if err != nil {
		return err
	}
	_, err = file.Write(make([]byte, size))
	return errors.Join(err, file.Sync(), file.Close(), os.Remove(file.Name()))
}

func (f storageFlags) reportDatabase(report *checkReport, database store.Inspection, err error) (isReadable bool) {
	name := "SQLite in " + f.Data
	ifMissing := "Name its folder in --data, or restore it. On a new installation, arauto serve creates it."
	ifClosed := "Run this as the user that serves, who must own the folder and its files. " +
		"If the file is damaged, restore a backup."
	ifReadOnly := "Give the user that serves the folder and its files, and see that the disk has room."
	if f.DatabaseURL != "" {
		name = "PostgreSQL"
		ifMissing = "Check the name in --database-url. On a new installation, arauto serve creates the tables."
		ifClosed = "Check --database-url, and that the server is up and lets this role in from this machine."
		ifReadOnly = "Point --database-url at the primary, as the role that owns the tables."
	}
	hasFormat := fmt.Sprintf("%s has format %d", name, database.Format)
	switch {
	case errors.Is(err, store.ErrNoDatabase):
		report.fail(aboutStorage, name+" has no database of Arauto's", ifMissing)
		return false
	case err != nil:
		report.fail(aboutStorage, fmt.Sprintf("%s cannot be read: %v", name, err), ifClosed)
		return false
	case database.Format > database.LatestFormat:
		report.fail(aboutStorage, fmt.Sprint(hasFormat, ", and this Arauto knows only up to ", database.LatestFormat),
			"Run a newer release, or restore a backup.")
		return false
	case database.WriteFailure != nil:
		report.fail(aboutStorage, fmt.Sprintf("%s takes no writes: %v", name, database.WriteFailure), ifReadOnly)
	case database.Format < database.LatestFormat:
		report.note(aboutStorage, fmt.Sprint(hasFormat, ", which this Arauto will upgrade to ", database.LatestFormat),
			"Back it up before any other command, as there is no way back.")
	default:
		report.ok(aboutStorage, hasFormat+" and takes writes")
	}
	if count := database.UnwipedErasures; count > 0 && f.DatabaseURL == "" {
		report.note(aboutStorage, fmt.Sprint("erased text may remain in the database and its WAL; erasures: ", count),
			"A running server wipes it in seconds; beside Litestream or a backup's long read, in minutes.")
	}
	if database.IsSendingHeld {
		report.note("sending", "all of it is held", "To end that, run arauto sending release.")
	}
	return true
}

// reportKey reports whether the secret key matches the database. ring is nil if no key is given.
func (f storageFlags) reportKey(report *checkReport, database store.Inspection, ring *keyring.Ring) {
	inForce := database.KeyFingerprint
	switch {
	case inForce == nil:
		report.note(aboutKey, "the database has none yet; arauto serve takes the one that is given, or makes one", "")
	case ring == nil:
		report.fail(aboutKey, "it is missing, and the database is encrypted",
			"Give it in --secret-key, or put it back in "+f.keyPath()+".")
	case ring.Previous != nil && bytes.Equal(inForce, ring.Previous.Fingerprint()) && !database.HasUnreadable:
		report.note(aboutKey, "the database's own key is still the one in --previous-secret-key",
			"Once every node has both keys, run arauto rekey.")
	case !bytes.Equal(inForce, ring.Current.Fingerprint()):
		report.fail(aboutKey, keyring.ErrWrongKey.Error(), "")
	case database.HasUnreadable:
		report.fail(aboutKey, keyring.ErrUnfinishedChange.Error(), "")
	default:
		report.ok(aboutKey, "it matches the database")
	}
}
