package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

func TestWhatFormat1StoredCanBeErased(t *testing.T) {
	t.Parallel()
	// A write that changed nothing has no event to say which object it was about.
	const unchanged = `{"buyer":"sigiloso\u0000","id":"pro_1","object":"product"}`
	for engine, statements := range map[string]string{
		"sqlite": `
			INSERT INTO idempotency_keys VALUES (3, 1, 'unchanged', '', X'00', CAST('` + unchanged + `' AS BLOB), 1);
			INSERT INTO objects VALUES (9, 1, 'order', 'old', 1, 1, 0, replace(hex(zeroblob(9000)), '00', 'sigiloso'));
			DELETE FROM objects WHERE seq = 9`,
		"postgres": `
			INSERT INTO public.idempotency_keys
			VALUES (3, 1, 'unchanged', '', '', convert_to('` + unchanged + `', 'UTF8'), 1)`,
	} {
		t.Run(engine, func(t *testing.T) {
			in, keys := loadDump(t, "testdata/format1."+engine+".sql", statements)
			api := serveDump(in, keys)
			for _, object := range []string{"product/pro_1", "order/ord_a1"} {
				erased := api.Call(http.StatusOK, http.MethodPost, "/v1/objects/"+object+"/erase", "")
				deliverytest.Equal(t, "erased events", erased.Text("erased_events"), "1")
			}
			for _, key := range []string{"first", "put", "unchanged"} {
				header := http.Header{"Authorization": {"Bearer " + api.Key}, "Idempotency-Key": {key}}
				status, _ := harness.RoundTrip(t, http.MethodPut, api.URL+"/v1/objects/product/pro_1", `{}`, header)
				deliverytest.Equal(t, "a repeat of "+key, status, http.StatusGone)
			}
			harness.Eventually(t, "the text to leave the files", func() bool {
				file, _ := os.ReadFile(filepath.Join(in.DataDir, "arauto.db")) // PostgreSQL has neither.
				log, _ := os.ReadFile(filepath.Join(in.DataDir, "arauto.db-wal"))
				stored := string(file) + string(log)
				return !strings.Contains(stored, "sigiloso") && !strings.Contains(stored, "9007199254740993")
			})
		})
	}
}
