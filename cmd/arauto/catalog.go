package main

import (
	"context"
	"os"
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/event"
)

// reloadCatalogOn reads --catalog again at each signal, until ctx ends.
func (s *server) reloadCatalogOn(ctx context.Context, signals <-chan os.Signal) {
	for {
		select {
		case <-signals:
		case <-ctx.Done():
			return
		}
		catalog, err := s.flags.catalog()
		if err == nil {
			err = s.keepOptInTypes(ctx, catalog)
		}
		if err != nil {
			s.log.Error("the catalog was not reloaded, and the one in force stays", "error", err)
			continue
		}
		s.catalog.Store(catalog)
		s.log.Info("reloaded the catalog", "types", len(catalog.Types()))
	}
}

// keepOptInTypes adds to a catalog that is not yet in use the opt-in types that have been removed from its file. Their
// events may still be stored, and a recovery or a feed would otherwise give them to those who asked for a wildcard.
func (s *server) keepOptInTypes(ctx context.Context, catalog *event.Catalog) error {
	earlier, err := s.store.OptInTypes(ctx)
	if err != nil {
		return err
	}
	for _, name := range earlier {
		if _, isKnown := catalog.Type(name); !isKnown {
			catalog.OptIn = append(catalog.OptIn, name)
		}
	}
	if slices.Equal(catalog.OptIn, earlier) {
		return nil
	}
	return s.store.SaveOptInTypes(ctx, catalog.OptIn)
}
