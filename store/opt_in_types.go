package store

import (
	"context"
	"errors"
	"strings"

	"github.com/arauto-webhooks/arauto/store/model"
)

const optInTypesSetting = "opt_in_types"

// OptInTypes returns what SaveOptInTypes last saved.
func (s *Store) OptInTypes(ctx context.Context) (model.OptInTypes, error) {
	saved, err := s.setting(ctx, optInTypesSetting)
	if errors.Is(err, model.ErrNotFound) {
		return nil, nil
	}
	return strings.Fields(string(saved)), err
}

// SaveOptInTypes records which types are out of wildcards, for a later catalog that no longer has them.
func (s *Store) SaveOptInTypes(ctx context.Context, types model.OptInTypes) error {
	return s.db.Exec(ctx, "save the opt-in types", `
		INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`,
		optInTypesSetting, []byte(strings.Join(types, " ")))
}
