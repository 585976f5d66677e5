package db

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
)

// secure_delete turns a deleted row into zeros. But when SQLite moves rows between pages it leaves copies in space that
// it no longer uses, and the WAL keeps earlier versions of whole pages. VACUUM would remove both, but stops all writing
// for as long as it takes to copy the file. So the unused space is wiped here, a few pages at a time. The layout is
// that of https://sqlite.org/fileformat.html.

const (
	pagesPerWipe = 200
	// In a file of fewer pages than this, only a page of a B-tree can start with a B-tree's type:
	// the others start with the number of a page, whose first byte is then 0 or 1.
	maxWipedPages = 1 << 25
)

// selectPages gives the pages from $1 to $2. The table can be searched only for one page at a time.
const selectPages = `
	WITH RECURSIVE wanted (number) AS (SELECT $1 UNION ALL SELECT number + 1 FROM wanted WHERE number < $2)
	SELECT pgno, data FROM wanted CROSS JOIN sqlite_dbpage WHERE pgno = number`

type filePage struct {
	number int64
	data   []byte
}

func filePageColumns(p *filePage) []any { return []any{&p.number, &p.data} }

// WipeUnusedSpace overwrites what deleted rows have left in the pages of a SQLite file. It reads the whole file,
// and returns its size in bytes.
func (d *DB) WipeUnusedSpace(ctx context.Context) (bytesRead int64, err error) {
	if d.isPostgres {
		return 0, nil
	}
	type layout struct{ pages, pageSize, autoVacuum int64 }
	columns := func(l *layout) []any { return []any{&l.pages, &l.pageSize, &l.autoVacuum} }
	file, err := ReadOne(ctx, d.ForServer, "measure the file", columns,
		`SELECT page_count, page_size, auto_vacuum FROM pragma_page_count, pragma_page_size, pragma_auto_vacuum`)
	if err != nil {
		return 0, err
	}
	// auto_vacuum adds pages of another kind, which could be mistaken for B-tree pages.
	if file.pages >= maxWipedPages || file.autoVacuum != 0 {
		return 0, errors.New("erased text cannot be wiped from a file that has auto_vacuum on, or 128 GiB or more")
	}
	// The first page holds only the schema, after a header of its own.
	for first := int64(2); first <= file.pages; first += pagesPerWipe {
		if err := d.wipePages(ctx, first, first+pagesPerWipe-1); err != nil {
			return 0, err
		}
	}
	return file.pages * file.pageSize, nil
}

// wipePages finds the pages that need wiping on a read connection. The write reads them again, in case they changed.
func (d *DB) wipePages(ctx context.Context, first, last int64) error {
	pages, err := ReadAll(ctx, d.ForServer, "read pages of the file", filePageColumns, selectPages, first, last)
	if err != nil {
		return err
	}
	var dirty []int64
	for _, page := range pages {
		if wipePage(page.data) {
			dirty = append(dirty, page.number)
		}
	}
	if len(dirty) == 0 {
		return nil
	}
	return d.Write(ctx, "wipe pages of the file", func(tx *Tx) error {
		for _, number := range dirty {
			data, err := One(tx, Scalar[[]byte], `SELECT data FROM sqlite_dbpage WHERE pgno = $1`, number)
			if err != nil {
				return err
			}
			if wipePage(data) {
				tx.Exec(`UPDATE sqlite_dbpage SET data = $2 WHERE pgno = $1`, number, data)
			}
		}
		return nil
	})
}

// headerSizes has the types of B-tree page: the interior pages of indexes and of tables, then their leaves.
var headerSizes = map[byte]int{2: 12, 5: 12, 10: 8, 13: 8}

// wipePage zeroes the unused space of a B-tree's page, and reports whether any of it was not zero.
// A free page may hold anything, so no offset is trusted; what is done to such a page does not matter.
func wipePage(page []byte) (changed bool) {
	const (
		firstFreeBlockAt = 1
		cellCountAt      = 3
		contentStartAt   = 5
		freeBlockHeader  = 4
	)
	headerSize, isOfTree := headerSizes[page[0]]
	if !isOfTree {
		return false
	}
	numberAt := func(offset int) int { return int(binary.BigEndian.Uint16(page[offset:])) }
	wipe := func(from, to int) {
		if from < to && to <= len(page) && bytes.Count(page[from:to], []byte{0}) < to-from {
			clear(page[from:to])
			changed = true
		}
	}

	// One gap lies between the pointers to the cells and the cells themselves.
	wipe(headerSize+2*numberAt(cellCountAt), numberAt(contentStartAt))
	// The free blocks are chained in ascending order, each starting with the next block's offset and its own size.
	previous := 0
	for block := numberAt(firstFreeBlockAt); block > previous && block+freeBlockHeader <= len(page); {
		wipe(block+freeBlockHeader, block+numberAt(block+2))
		previous = block
		block = numberAt(block)
	}
	return changed
}
