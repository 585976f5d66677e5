package e2e

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/scratchpg"
)

const (
	// upgradeFanOut is how many destinations each event of the release goes to.
	upgradeFanOut = 10
	// longDuration keeps retention and retries from changing data that is kept between runs.
	longDuration = "100000h"
)

// releaseRecord is what the release said of the data that it wrote. It is kept beside that data.
type releaseRecord struct {
	APIKey string
	// DatabaseName is set for PostgreSQL.
	DatabaseName string
	// Rows are the answers to countRows.
	Rows    []string
	Figures figuresByDestination
	// Answers are by the path of a GET.
	Answers map[string]harness.Object
}

// releaseData returns the folder of what the release wrote on an engine, and has it written first if need be.
func releaseData(t *testing.T, parent, engine string, program func() string) (files string, record releaseRecord) {
	files = filepath.Join(parent, fmt.Sprintf("%s-%s-%d", *upgradeRelease, engine, *upgradeDeliveries))
	// The record comes last, so files without one are unfinished.
	recordPath := files + ".json"
	if _, err := os.Stat(recordPath); err != nil {
		harness.Must(t, os.RemoveAll(files))
		in := harness.InstallSerial(t)
		in.Binary = program()
		write := writeOnSQLite
		if engine == "postgres" {
			write = writeOnPostgres
		}
		encoded, err := json.Marshal(write(in, files))
		harness.Must(t, err)
		harness.Must(t, os.WriteFile(recordPath, encoded, 0o600))
	}
	encoded, err := os.ReadFile(recordPath)
	harness.Must(t, err)
	harness.Must(t, json.Unmarshal(encoded, &record))
	return files, record
}

func writeOnSQLite(in *harness.Installation, files string) releaseRecord {
	in.StorageFlags = []string{"--data", files}
	db := openDatabase(in.T, "sqlite", filepath.Join(files, "arauto.db"))
	defer db.Close()
	return writeHistory(in, db)
}

func writeOnPostgres(in *harness.Installation, files string) releaseRecord {
	// Spare WAL files would hide the room that the upgrade's WAL takes.
	server, err := scratchpg.Start("", "fsync=off", "full_page_writes=off", "shared_buffers=512MB", "wal_recycle=off")
	harness.Must(in.T, err)
	defer server.Close()
	url, err := server.NewDatabase()
	harness.Must(in.T, err)
	in.StorageFlags = []string{"--database-url", url}
	db := openDatabase(in.T, "pgx", url)
	record := writeHistory(in, db)
	record.DatabaseName = queryTexts(in.T, db, `SELECT current_database()`)[0]
	// An installation in use has had its tables vacuumed and analysed.
	queryTexts(in.T, db, `VACUUM ANALYZE`)
	harness.Must(in.T, server.Save(files))
	return record
}

// writeHistory leaves deliveries that succeeded, failed, were recovered, wait for a retry, and are held.
func writeHistory(in *harness.Installation, db *sql.DB) releaseRecord {
	t := in.T
	in.StorageFlags = append(in.StorageFlags, "--secret-key", fixtureSecretKey)
	receiver := httptest.NewServer(http.HandlerFunc(refuseMarkedOrders))
	defer receiver.Close()
	api := in.ServeWithKey(append(warningsOnly, "--retry-schedule", "1ms")...)
	var destinations []string
	for i := range upgradeFanOut {
		destinations = append(destinations, api.Subscribe(fmt.Sprint(receiver.URL, "/", i), "").Text("id"))
	}
	events := *upgradeDeliveries / upgradeFanOut
	awaitNone := func(condition string) {
		pollWithBackoff(func() bool { return len(queryTexts(t, db, `SELECT 'one' FROM `+condition+` LIMIT 1`)) == 0 })
	}

	publishOrders(api, 0, events*90/100)
	awaitNone(`deliveries WHERE status = 'pending'`)
	api.Call(http.StatusAccepted, http.MethodPost, "/v1/destinations/"+destinations[0]+"/recover",
		`{"since":"2020-01-01T00:00:00Z"}`)
	awaitNone(`recoveries WHERE finished_at = 0`)
	awaitNone(`deliveries WHERE status = 'pending'`)
	api.Stop()

	api.Server = in.Serve(append(warningsOnly, "--retry-schedule", longDuration)...)
	publishOrders(api, events*90/100, events*95/100)
	awaitNone(`deliveries WHERE status = 'pending' AND attempts = 0`)
	for _, id := range destinations[:upgradeFanOut/2] {
		api.Call(http.StatusOK, http.MethodPost, "/v1/destinations/"+id+"/pause", "")
	}
	publishOrders(api, events*95/100, events)
	awaitNone(fmt.Sprintf(`deliveries WHERE status = 'pending' AND attempts = 0
		AND destination_seq > (SELECT seq FROM destinations WHERE id = '%s')`, destinations[upgradeFanOut/2-1]))

	record := releaseRecord{APIKey: api.Key, Answers: sampleAnswers(api, destinations, events)}
	api.Stop()
	record.Rows = countRows(t, db)
	record.Figures = countFigures(t, db)
	return record
}

// pollWithBackoff has no limit but that of the test, and asks seldom, as its question may read a whole table.
func pollWithBackoff(holds func() bool) {
	for began := time.Now(); !holds(); {
		time.Sleep(min(time.Since(began), 5*time.Second))
	}
}

func refuseMarkedOrders(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // A body that was cut off is not marked.
	if strings.Contains(string(body), `"refuse":true`) {
		http.Error(w, "pedido inválido", http.StatusInternalServerError)
		return
	}
	_, _ = io.WriteString(w, `{"received":true}`) // The node may have gone.
}

// publishOrder makes the event of an order, by a way that its number decides. The receiver refuses one in 23.
func publishOrder(to harness.APIClient, client *http.Client, number int) (status int, err error) {
	order := fmt.Sprintf(`{"id":"ord_%d","status":"paid","amount":%d,"refuse":%t,"note":%q}`,
		number, 1000+number, number%23 == 0, strings.Repeat("Ação de graças. ", 20))
	method := http.MethodPost
	path := "/v1/events"
	body := `{"type":"order.created","data":{"object":` + order + `}}`
	if number%5 == 0 {
		method = http.MethodPut
		path = fmt.Sprint("/v1/objects/order/ord_", number)
		body = order
	}
	request, err := http.NewRequest(method, to.URL+path, strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header = to.AuthHeader()
	if number%2 == 0 {
		request.Header.Set("Idempotency-Key", fmt.Sprint("order ", number))
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return response.StatusCode, err
}

func publishOrders(to harness.APIClient, first, end int) {
	clients := harness.NewLoadClient(to.T)
	defer clients.CloseIdleConnections()
	replies := harness.Flood(end-first, 16, func(i int) harness.Reply {
		status, _ := publishOrder(to, clients.Client, first+i-1) // A failure shows as status 0.
		return harness.Reply{Status: status}
	})
	deliverytest.Equal(to.T, "replies", replies, map[harness.Reply]int{{Status: http.StatusCreated}: end - first})
	if to.T.Failed() {
		to.T.FailNow()
	}
}

// sampleAnswers reads the head of each list, and the events, deliveries and attempts of orders from all of the history.
func sampleAnswers(api harness.APIClient, destinations []string, events int) map[string]harness.Object {
	answers := map[string]harness.Object{}
	read := func(path string) []harness.Object {
		answers[path] = api.Get(path)
		// A cursor means something only to the release that made it.
		delete(answers[path], "meta")
		return answers[path].List("data")
	}
	readDeliveries := func(filter string) {
		for _, delivery := range read("/v1/deliveries?limit=10&" + filter) {
			read("/v1/deliveries/" + delivery.Text("id"))
		}
	}
	read("/v1/objects/order")
	for _, status := range []string{"succeeded", "failed", "pending", "held"} {
		if len(read("/v1/deliveries?limit=100&status="+status)) == 0 {
			api.T.Fatalf("the release has no %s delivery", status)
		}
		for _, id := range destinations {
			readDeliveries("status=" + status + "&destination_id=" + id)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		for _, event := range read(fmt.Sprint("/v1/events?object_id=ord_", random.IntN(events))) {
			readDeliveries("event_id=" + event.Text("id"))
		}
		read(fmt.Sprint("/v1/objects/order/ord_", 5*random.IntN(events/5)))
	}
	return answers
}

func countRows(t *testing.T, db *sql.DB) []string {
	counts := queryTexts(t, db, `SELECT count(*) || ' ' || status FROM deliveries GROUP BY status ORDER BY status`)
	for _, table := range []string{"attempts", "events", "objects", "idempotency_keys", "recoveries"} {
		counts = append(counts, queryTexts(t, db, `SELECT count(*) || ' `+table+`' FROM `+table)...)
	}
	return counts
}

func countFigures(t *testing.T, db *sql.DB) figuresByDestination {
	figures := figuresByDestination{}
	for _, row := range queryTexts(t, db, `
		SELECT dest.id || ' ' || d.status || ' ' || count(*)
		FROM deliveries d JOIN destinations dest ON dest.seq = d.destination_seq GROUP BY dest.id, d.status`) {
		var id, status string
		var deliveries int
		_, err := fmt.Sscan(row, &id, &status, &deliveries)
		harness.Must(t, err)
		figures.count(id, status, deliveries)
	}
	return figures
}

// releaseProgram builds the release when it is first asked for.
func releaseProgram(t *testing.T) func() string {
	return sync.OnceValue(func() string { return buildRelease(t, *upgradeRelease) })
}
