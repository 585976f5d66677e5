package e2e

import (
	"database/sql"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
)

func openDatabase(t *testing.T, driver, place string) *sql.DB {
	db, err := sql.Open(driver, place)
	harness.Must(t, err)
	t.Cleanup(func() { harness.Must(t, db.Close()) })
	return db
}

func queryTexts(t *testing.T, db *sql.DB, query string) (texts []string) {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), query)
	harness.Must(t, err)
	defer rows.Close()
	for rows.Next() {
		var text string
		harness.Must(t, rows.Scan(&text))
		texts = append(texts, text)
	}
	harness.Must(t, rows.Err())
	return texts
}
