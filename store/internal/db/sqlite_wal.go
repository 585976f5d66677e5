package db

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
)

// Once all of the WAL is copied into the database, SQLite restarts it: the next write goes to the file's start, under a
// new salt. Frames from before stay behind the new ones until they are overwritten, with whatever has been erased
// since. The layout is that of https://sqlite.org/fileformat.html#the_write_ahead_log.

const (
	walHeaderSize      = 32
	walFrameHeaderSize = 24

	// usualWALFileLimit gives the space back after a long read, such as a backup, has made the WAL grow.
	usualWALFileLimit = 40 << 20
	noWALFileLimit    = -1
)

// WALGeneration identifies the WAL from one restart to the next, by its salt.
type WALGeneration uint64

// EmptyWAL is the generation of a WAL that holds nothing. PostgreSQL manages its own WAL, and always gives this one.
const EmptyWAL WALGeneration = 0

// WALGeneration returns the only generation that can hold a commit which has yet to be copied into the database.
func (d *DB) WALGeneration() (WALGeneration, error) {
	e, isSQLite := d.engine.(*sqliteEngine)
	if !isSQLite {
		return EmptyWAL, nil
	}
	var header walHeader
	err := e.withWALFile(func(file *os.File) (err error) {
		header, err = readWALHeader(file)
		return err
	})
	return header.generation, wrapFault("read the WAL", err)
}

// PurgeWAL empties the WAL. If a reader such as a backup or Litestream is in the way, it removes only the frames of
// earlier generations. It returns the generation that remains.
func (d *DB) PurgeWAL() (WALGeneration, error) {
	const operation = "empty the WAL"
	e, isSQLite := d.engine.(*sqliteEngine)
	if !isSQLite {
		return EmptyWAL, nil
	}
	if isEmpty, err := e.truncateWAL(); err != nil || isEmpty {
		return EmptyWAL, wrapFault(operation, err)
	}
	remaining, err := e.dropOldWALFrames()
	return remaining, wrapFault(operation, err)
}

// dropOldWALFrames removes the frames of earlier generations, and returns the current one.
func (e *sqliteEngine) dropOldWALFrames() (WALGeneration, error) {
	var header walHeader
	err := e.withWALFile(func(file *os.File) (err error) {
		header, err = readWALHeader(file)
		if err != nil {
			return err
		}
		return cutAfterGeneration(file, header)
	})
	return header.generation, err
}

// withWALFile calls fn while holding SQLite's write lock, so that no process appends to the WAL or restarts it. SQLite
// has no lock on this file itself, which closing it could drop.
func (e *sqliteEngine) withWALFile(fn func(*os.File) error) error {
	return e.transact(func(*Tx) error {
		file, err := os.OpenFile(e.walPath, os.O_RDWR, 0)
		if err == nil {
			err = errors.Join(fn(file), file.Close())
		}
		if err != nil {
			return storageFailure(err)
		}
		return nil
	})
}

type walHeader struct {
	generation WALGeneration
	pageSize   int64
}

func readWALHeader(file *os.File) (walHeader, error) {
	const pageSizeAt, saltAt = 8, 16
	var header [walHeaderSize]byte
	_, err := file.ReadAt(header[:], 0)
	if errors.Is(err, io.EOF) {
		return walHeader{generation: EmptyWAL}, nil
	}
	return walHeader{
		generation: WALGeneration(binary.BigEndian.Uint64(header[saltAt:])),
		pageSize:   int64(binary.BigEndian.Uint32(header[pageSizeAt:])),
	}, err
}

// cutAfterGeneration ends the file before the first frame of another generation. SQLite reads nothing from there on,
// and cuts the file in the same way for its journal_size_limit.
func cutAfterGeneration(file *os.File, header walHeader) error {
	const saltAt = 8
	var frame [walFrameHeaderSize]byte
	for offset := int64(walHeaderSize); ; offset += walFrameHeaderSize + header.pageSize {
		_, err := file.ReadAt(frame[:], offset)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case WALGeneration(binary.BigEndian.Uint64(frame[saltAt:])) != header.generation:
			return file.Truncate(offset)
		}
	}
}

// truncateWAL copies the WAL into the database and cuts it to nothing. It blocks all writes while it runs, so it waits
// only briefly for readers, and reports false if one is still in the way.
func (e *sqliteEngine) truncateWAL() (isEmpty bool, err error) {
	e.checkpointMu.Lock()
	defer e.checkpointMu.Unlock()
	e.writerMu.Lock()
	defer e.writerMu.Unlock()
	// If anything below fails, this stays, so that the next restart truncates. See sqlite_litestream.go for why.
	if err := e.writer.execTxControl(`PRAGMA journal_size_limit = 0`); err != nil {
		return false, err
	}
	isEmpty, isCopied, err := e.tryTruncatingCheckpoint()
	if err == nil && isCopied && !isEmpty {
		// The next write could restart the WAL. So make a dummy one now, which either appends or else truncates.
		err = e.writer.execTxControl(`PRAGMA user_version = 0`)
	}
	if err != nil {
		return false, err
	}
	return isEmpty, e.limitWALFile(e.walFileLimit)
}

func (e *sqliteEngine) tryTruncatingCheckpoint() (isEmpty, isCopied bool, err error) {
	if err := e.writer.execTxControl(`PRAGMA busy_timeout = 100`); err != nil {
		return false, false, err
	}
	var isBusy bool
	var pages, copied int
	row := e.writer.raw.QueryRowContext(context.Background(), `PRAGMA wal_checkpoint(TRUNCATE)`)
	if err = row.Scan(&isBusy, &pages, &copied); err != nil {
		err = storageFailure(err)
	}
	err = errors.Join(err, e.writer.execTxControl(`PRAGMA busy_timeout = `+sqliteBusyTimeout))
	// Both counts are -1 if another process is making a checkpoint.
	return !isBusy, pages >= 0 && copied == pages, err
}

// limitWALFile sets the size to which the writer cuts the WAL when it restarts it. The caller holds writerMu.
func (e *sqliteEngine) limitWALFile(bytes int) error {
	e.walFileLimit = bytes
	return e.writer.execTxControl(fmt.Sprint(`PRAGMA journal_size_limit = `, bytes))
}
