package db

import (
	"bytes"
	"database/sql"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const testPageSize = 4096

// neighbour is a database with a second program on it, which acts as Litestream does.
type neighbour struct {
	t      *testing.T
	engine *sqliteEngine
	other  *sql.DB
	read   *sql.Tx
}

func newNeighbour(t *testing.T) *neighbour {
	n := &neighbour{t: t, engine: openEngine(t)}
	var err error
	n.other, err = openSQLiteFile(n.path(), "_busy_timeout=60000&_pragma=wal_autocheckpoint(0)")
	n.must(err)
	t.Cleanup(func() { n.must(n.other.Close()) })
	n.exec(`CREATE TABLE _litestream_seq (seq); CREATE TABLE notes (text)`)
	return n
}

func (n *neighbour) must(err error) {
	n.t.Helper()
	if err != nil {
		n.t.Fatal(err)
	}
}

func (n *neighbour) path() string { return strings.TrimSuffix(n.engine.walPath, "-wal") }

func (n *neighbour) exec(statement string) {
	n.t.Helper()
	_, err := n.other.Exec(statement)
	n.must(err)
}

func (n *neighbour) startReading() {
	var err error
	n.read, err = n.other.BeginTx(n.t.Context(), nil)
	n.must(err)
	n.must(n.read.QueryRow(`SELECT count(*) FROM _litestream_seq`).Scan(new(int)))
}

// restartWAL is Litestream's checkpoint, which leaves the old frames in the file.
func (n *neighbour) restartWAL() {
	n.must(n.read.Rollback())
	n.engine.writerMu.Lock()
	defer n.engine.writerMu.Unlock()
	n.exec(`PRAGMA wal_checkpoint(RESTART)`)
	n.exec(`INSERT INTO _litestream_seq VALUES (1)`)
	n.startReading()
}

// write has Arauto store a word, repeated over so many pages.
func (n *neighbour) write(word string, pages int) {
	n.t.Helper()
	text := strings.Repeat(word, pages*testPageSize/len(word))
	n.must(n.engine.db.Exec(n.t.Context(), "write a note", `INSERT INTO notes VALUES ($1)`, text))
}

// writeUntil goes on writing a little, since the checkpointer looks at the WAL only after some transactions.
func (n *neighbour) writeUntil(what string, holds func() bool) {
	n.t.Helper()
	for giveUp := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(giveUp) {
			n.t.Fatalf("gave up waiting for %s", what)
		}
		n.write("more", 1)
	}
}

func (n *neighbour) walPages() int {
	file, err := os.Stat(n.engine.walPath)
	n.must(err)
	return int(file.Size() / (walFrameHeaderSize + testPageSize))
}

func (n *neighbour) generation() WALGeneration {
	generation, err := n.engine.db.WALGeneration()
	n.must(err)
	return generation
}

func TestPurgingBesideAReaderRemovesEarlierGenerationsAndLosesNoCommit(t *testing.T) {
	t.Parallel()
	n := newNeighbour(t)
	n.startReading()
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 5 {
		n.write("earlier;", 50+random.IntN(100))
		earlier := n.generation()
		n.restartWAL()
		n.write("current;", 1+random.IntN(40))

		remaining, err := n.engine.db.PurgeWAL()
		n.must(err)
		wal, err := os.ReadFile(n.engine.walPath)
		n.must(err)
		// A page of the table itself, which is written again, can hold the start of an earlier note.
		hasEarlier := bytes.Count(wal, []byte("earlier;")) > testPageSize
		if remaining == earlier || remaining == EmptyWAL || hasEarlier {
			t.Fatalf("generation %x follows %x; the earlier frames are there: %t", remaining, earlier, hasEarlier)
		}

		// This is what a power cut would leave. Another process copies it, as closing a file here would drop its locks.
		crashed := t.TempDir()
		n.must(exec.CommandContext(t.Context(), "cp", n.path(), n.engine.walPath, crashed).Run())
		recovered, err := openSQLiteFile(filepath.Join(crashed, filepath.Base(n.path())), "")
		n.must(err)
		var notes int
		var verdict string
		n.must(recovered.QueryRow(`SELECT count(*), (SELECT * FROM pragma_integrity_check) FROM notes`).Scan(&notes, &verdict))
		n.must(recovered.Close())
		if notes != 2*(round+1) || verdict != "ok" {
			t.Fatalf("round %d left %d notes, and the file is %s", round, notes, verdict)
		}
	}
}

func TestWhileLitestreamIsStoppedTheWALIsTruncatedAndNeverMerelyRestarted(t *testing.T) {
	t.Parallel()
	n := newNeighbour(t)
	for range 2 {
		// The second time, the checkpointer has seen the table.
		n.write("note", maxWALPages)
		before := n.generation()
		n.writeUntil("another generation", func() bool { return n.generation() != before })
		if pages := n.walPages(); pages >= maxWALPages {
			t.Fatalf("the restarted WAL still has %d pages", pages)
		}
	}
}

func TestAWALThatAReaderKeptFromBeingTruncatedIsNotMerelyRestartedAfterwards(t *testing.T) {
	t.Parallel()
	n := newNeighbour(t)
	n.write("note", 100)
	// This read is of the latest commit, so it lets all of the WAL be copied.
	n.startReading()
	before, err := n.engine.db.PurgeWAL()
	n.must(err)
	n.must(n.read.Rollback())
	n.write("note", 1)
	if after := n.generation(); after != before {
		t.Errorf("the WAL went from generation %x to %x, and still has %d pages", before, after, n.walPages())
	}
}

func TestBesideLitestreamAWALThatALongReadMadeGrowGivesItsSpaceBack(t *testing.T) {
	t.Parallel()
	n := newNeighbour(t)
	n.startReading()
	n.write("note", maxWALPages)
	n.writeUntil("the checkpointer to have tried", func() bool {
		n.engine.writerMu.Lock()
		defer n.engine.writerMu.Unlock()
		_, hasTried := n.engine.writer.statements[`PRAGMA busy_timeout = 100`]
		return hasTried
	})
	n.restartWAL()
	n.writeUntil("the file to shrink", func() bool { return n.walPages() < truncationPages })
}
