package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// writeAtomically calls write to create a file of the same name in a scratch folder, and moves it to path. A crash
// leaves either no file or the whole file.
func writeAtomically(path string, write func(temporary string) error) error {
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".arauto-draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	temporary := filepath.Join(scratch, filepath.Base(path))
	if err := write(temporary); err != nil {
		return err
	}
	if err := syncPath(temporary, os.O_RDWR); err != nil {
		return err
	}
	if err := os.Rename(temporary, path); err != nil {
		return err
	}
	_ = syncPath(filepath.Dir(path), os.O_RDONLY) // Windows cannot sync a folder, and has no need to.
	return nil
}

func syncPath(path string, mode int) error {
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// readText reads a file in UTF-8 or, as Notepad and PowerShell save it, in UTF-16 with a byte-order mark.
func readText(path string) ([]byte, error) {
	saved, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, fmt.Errorf("%s is not plain text; save it as UTF-8", path)
	}
	return text, err
}
