package db

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"
)

// The types of B-tree page, from https://sqlite.org/fileformat.html.
const (
	indexInteriorPage = 2
	tableInteriorPage = 5
	indexLeafPage     = 10
	tableLeafPage     = 13
)

var treePageTypes = []byte{indexInteriorPage, tableInteriorPage, indexLeafPage, tableLeafPage}

// byteRange leaves out the byte at to.
type byteRange struct{ from, to int }

// pageLayout describes a B-tree page. All that it does not set is filled with bytes that are not zero.
type pageLayout struct {
	pageType     byte
	size         int
	cells        int
	contentStart int
	// freeBlocks are chained in the order given.
	freeBlocks []byteRange
}

func (l pageLayout) build() []byte {
	page := bytes.Repeat([]byte{0xAA}, l.size)
	put := func(offset, number int) { binary.BigEndian.PutUint16(page[offset:], uint16(number)) }
	page[0] = l.pageType
	put(3, l.cells)
	put(5, l.contentStart)
	link := 1
	for _, block := range l.freeBlocks {
		put(link, block.from)
		put(block.from+2, block.to-block.from)
		link = block.from
	}
	put(link, 0)
	return page
}

// expectWiped checks that wipePage zeroes exactly the given ranges, and that a second pass finds nothing to do.
func expectWiped(t *testing.T, page []byte, unused ...byteRange) {
	t.Helper()
	want := bytes.Clone(page)
	for _, r := range unused {
		clear(want[r.from:r.to])
	}
	wantChanged := !bytes.Equal(page, want)
	if changed := wipePage(page); changed != wantChanged {
		t.Errorf("changed = %t, want %t", changed, wantChanged)
	}
	for i := range page {
		if page[i] != want[i] {
			t.Fatalf("byte %d is %#x, want %#x; the unused space is %v", i, page[i], want[i], unused)
		}
	}
	if wipePage(page) {
		t.Error("a second pass changed the page")
	}
}

func TestWipePageZeroesTheGapAfterTheCellPointers(t *testing.T) {
	for pageType, gapStart := range map[byte]int{
		indexInteriorPage: 18, tableInteriorPage: 18, indexLeafPage: 14, tableLeafPage: 14,
	} {
		page := pageLayout{pageType: pageType, size: 512, cells: 3, contentStart: 400}.build()
		expectWiped(t, page, byteRange{gapStart, 400})
	}
}

func TestWipePageZeroesAllButTheHeaderOfAnEmptyPage(t *testing.T) {
	page := pageLayout{pageType: tableLeafPage, size: 4096, contentStart: 4096}.build()
	expectWiped(t, page, byteRange{8, 4096})
}

func TestWipePageLeavesAFullPageAlone(t *testing.T) {
	expectWiped(t, pageLayout{pageType: tableLeafPage, size: 512, cells: 3, contentStart: 14}.build())
}

func TestWipePageZeroesFreeBlocksAndKeepsTheirChain(t *testing.T) {
	page := pageLayout{
		pageType: tableLeafPage, size: 512, cells: 3, contentStart: 14,
		freeBlocks: []byteRange{{100, 120}, {200, 204}, {500, 512}},
	}.build()
	expectWiped(t, page, byteRange{104, 120}, byteRange{504, 512})
}

func TestWipePageNoticesASingleByte(t *testing.T) {
	for _, offset := range []int{14, 399, 454, 459} {
		page := pageLayout{
			pageType: tableLeafPage, size: 512, cells: 3, contentStart: 400, freeBlocks: []byteRange{{450, 460}},
		}.build()
		wipePage(page)
		page[offset] = 1
		expectWiped(t, page, byteRange{offset, offset + 1})
	}
}

// Overflow pages hold live text, and start with the number of a page.
func TestWipePageLeavesPagesOutsideTheTreesAlone(t *testing.T) {
	for firstByte := range 256 {
		if !slices.Contains(treePageTypes, byte(firstByte)) {
			expectWiped(t, pageLayout{pageType: byte(firstByte), size: 512, contentStart: 400}.build())
		}
	}
}

func TestWipePageTrustsNoOffset(t *testing.T) {
	t.Run("content that starts past the page", func(t *testing.T) {
		expectWiped(t, pageLayout{pageType: tableLeafPage, size: 512, contentStart: 513}.build())
	})
	t.Run("more cells than fit", func(t *testing.T) {
		expectWiped(t, pageLayout{pageType: tableLeafPage, size: 512, cells: 65535, contentStart: 400}.build())
	})
	t.Run("a free block that ends past the page", func(t *testing.T) {
		layout := pageLayout{pageType: tableLeafPage, size: 512, contentStart: 8, freeBlocks: []byteRange{{500, 513}}}
		expectWiped(t, layout.build())
	})
	for name, next := range map[string]uint16{"itself": 100, "an earlier offset": 50, "the last bytes": 509} {
		t.Run("a free block that links to "+name, func(t *testing.T) {
			page := pageLayout{
				pageType: tableLeafPage, size: 512, contentStart: 8, freeBlocks: []byteRange{{100, 120}},
			}.build()
			binary.BigEndian.PutUint16(page[52:], 20)
			binary.BigEndian.PutUint16(page[100:], next)
			expectWiped(t, page, byteRange{104, 120})
		})
	}
}

func TestWipePageZeroesExactlyTheUnusedSpaceOfRandomValidPages(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		layout := pageLayout{pageType: treePageTypes[random.IntN(4)], size: 512 << random.IntN(4)}
		layout.cells = random.IntN(100)
		pointersEnd := 8 + 2*layout.cells
		if layout.pageType == indexInteriorPage || layout.pageType == tableInteriorPage {
			pointersEnd += 4
		}
		layout.contentStart = pointersEnd + random.IntN(layout.size-pointersEnd+1)
		unused := []byteRange{{pointersEnd, layout.contentStart}}
		for from := layout.contentStart + 4; from+4 <= layout.size; {
			to := min(from+4+random.IntN(100), layout.size)
			layout.freeBlocks = append(layout.freeBlocks, byteRange{from, to})
			unused = append(unused, byteRange{from + 4, to})
			from = to + 4 + random.IntN(300)
		}
		expectWiped(t, layout.build(), unused...)
	}
}

// A free page may hold anything. On such a page wipePage must still end, stay in bounds and report truthfully.
func TestWipePageOnlyEverZeroesBytesOfArbitraryPages(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const pages = 3000
	changedPages := 0
	for number := range pages {
		page := make([]byte, 512)
		// Most offsets then point into the page or just past it, so that chains are followed.
		for offset := 1; offset+2 <= len(page); offset += 2 {
			binary.BigEndian.PutUint16(page[offset:], uint16(random.IntN(600)))
		}
		for range random.IntN(200) {
			page[random.IntN(len(page))] = byte(random.IntN(256))
		}
		page[0] = treePageTypes[random.IntN(4)]
		before := bytes.Clone(page)

		changed := wipePage(page)
		if changed == bytes.Equal(page, before) {
			t.Fatalf("page %d: changed = %t, which is untrue", number, changed)
		}
		for i := range page {
			if page[i] != before[i] && page[i] != 0 {
				t.Fatalf("page %d: byte %d went from %#x to %#x", number, i, before[i], page[i])
			}
		}
		if changed {
			changedPages++
		}
	}
	if changedPages == 0 || changedPages == pages {
		t.Errorf("%d of %d pages changed, so one outcome was never tried", changedPages, pages)
	}
}
