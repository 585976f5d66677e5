package e2e

import (
	"database/sql"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

var (
	soakKills = flag.Int("soak", 0, "run TestSoak with this many kills, half on each database; 160 or more")
	soakSeed  = flag.Uint64("soak-seed", 1, "decides the order of TestSoak's work and the moments of its kills")
)

// idleShops give a change of the secret key several batches of secrets from the start.
const idleShops = 300

// soakWork has a function for each kind of work. It starts that work in a shop of its own, kills
// the process, brings a node back, and reports whether the work was seen to be unfinished at the kill.
var soakWork = map[string]func(*soak) (wasAtWork bool){
	"single events":     (*soak).killSingleEvents,
	"keyed events":      (*soak).killKeyedEvents,
	"batches":           (*soak).killBatches,
	"object writes":     (*soak).killObjectWrites,
	"recovery":          (*soak).killRecovery,
	"catch-up":          (*soak).killCatchUp,
	"probes":            (*soak).killProbes,
	"ordered writes":    (*soak).killOrderedWrites,
	"object erasure":    (*soak).killObjectErasure,
	"workspace erasure": (*soak).killWorkspaceErasure,
	"rekey":             (*soak).killRekey,
}

// soak is one installation that is killed over and over. Nothing waits for the work that a kill
// has left, so later kills fall into that too. All of it is checked at the end.
type soak struct {
	*harness.Installation
	random *rand.Rand
	// postgres has no URL on SQLite, and secretKey is then empty, as the key is in its file.
	postgres  storetest.Database
	secretKey string

	node     *soakNode
	receiver *soakReceiver
	shops    []*shop
	kills    int
	// workDurations estimate how long some kinds of work take, so that kills can be spread over them.
	workDurations map[string]time.Duration
}

// TestSoak kills the real binary in the middle of every kind of work. Run it with -v for the counts.
func TestSoak(t *testing.T) {
	if *soakKills == 0 {
		t.Skip("give -soak 1000 to run it")
	}
	t.Run("sqlite", func(t *testing.T) { newSoak(harness.Install(t)).killAndVerify() })
	t.Run("postgres", func(t *testing.T) {
		s := newSoak(harness.Install(t))
		s.postgres, _ = storetest.OwnPostgres(t)
		s.StorageFlags = []string{"--database-url", s.postgres.URL()}
		s.secretKey = secret.NewKey().Encode()
		s.killAndVerify()
	})
}

func newSoak(in *harness.Installation) *soak {
	in.LogOnlyWithStderr = true
	return &soak{
		Installation:  in,
		random:        rand.New(rand.NewPCG(*soakSeed, 0)),
		receiver:      newSoakReceiver(in.T),
		workDurations: map[string]time.Duration{},
	}
}

func (s *soak) killAndVerify() {
	s.startNode()
	for range idleShops {
		s.newShop().subscribe("")
	}
	kinds := slices.Sorted(maps.Keys(soakWork))
	hits := map[string]int{}
	missed := 0
	for turn := 0; s.kills < *soakKills/2 && !s.T.Failed(); turn++ {
		if turn%len(kinds) == 0 {
			s.random.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
		}
		kind := kinds[turn%len(kinds)]
		killsBefore := s.kills
		if soakWork[kind](s) {
			hits[kind]++
		} else {
			missed += s.kills - killsBefore
		}
	}
	if s.T.Failed() {
		return
	}
	s.verify()

	var report []string
	for _, kind := range slices.Sorted(maps.Keys(soakWork)) {
		report = append(report, fmt.Sprint(kind, " ", hits[kind]))
		if hits[kind] == 0 {
			s.T.Errorf("no kill fell in %s", kind)
		}
	}
	s.T.Logf("%d kills with seed %d: %s; just before or after the work %d",
		s.kills, *soakSeed, strings.Join(report, ", "), missed)
}

// randomDuration returns a random duration.
func (s *soak) randomDuration(limit time.Duration) time.Duration {
	return time.Duration(s.random.Float64() * float64(limit))
}

// sleepIntoWork returns at a random moment of some work that has just begun, or once that work has ended.
func (s *soak) sleepIntoWork(work string, ended <-chan struct{}) {
	began := time.Now()
	length := max(s.workDurations[work], time.Millisecond)
	if _, isKnown := s.workDurations[work]; !isKnown {
		length = deliverytest.WaitTimeout
	}
	select {
	case <-time.After(s.randomDuration(length)):
		// The estimate grows until the work ends first, so that its last moments get their kills too.
		s.workDurations[work] = length * 11 / 10
	case <-ended:
		s.workDurations[work] = time.Since(began)
	}
}

func (s *soak) verify() {
	t := s.T
	open := slices.DeleteFunc(slices.Clone(s.shops), func(sh *shop) bool { return sh.isDeleted })
	for _, sh := range open {
		sh.awaitIdle()
		// Each secret must have come through every change of the key.
		sh.publish(orderCreated("ord_last", ""))
	}
	figures := figuresByDestination{}
	acknowledged := 0
	for _, sh := range open {
		sh.awaitIdle()
		sh.expectAllDelivered(figures)
		acknowledged += len(sh.acknowledged)
		if t.Failed() {
			return
		}
	}
	harness.Eventually(t, "the erased text to be gone", func() bool { return !s.holdsText(erasedText) })
	erasures := 0
	for _, sh := range s.shops {
		if sh.expectErased != nil {
			sh.expectErased()
			erasures++
		}
	}
	s.node.stop()
	s.node.expectNoErrorInLog()
	expectFigures(s.Installation, figures)
	if s.postgres.URL() == "" {
		deliverytest.Equal(t, "the file's integrity", s.query(`PRAGMA integrity_check`), []string{"ok"})
	}
	t.Logf("checked %d acknowledged events, %d erasures, and the figures of %d destinations; %d requests were repeats",
		acknowledged, erasures, len(figures), s.receiver.repeats.Load())
}

// holdsText looks into SQLite's files, or into PostgreSQL's rows, since its files keep dead ones.
func (s *soak) holdsText(text string) bool {
	if s.postgres.URL() != "" {
		return strings.Contains(s.postgres.Texts(s.T), text)
	}
	// The WAL comes first, or text could move into the main file behind the search.
	for _, name := range []string{"arauto.db-wal", "arauto.db"} {
		content, err := os.ReadFile(filepath.Join(s.DataDir, name))
		harness.Must(s.T, err)
		if strings.Contains(string(content), text) {
			return true
		}
	}
	return false
}

// connect is for a short look. On SQLite, a connection that outlasted a kill would spare the next node its recovery.
func (s *soak) connect() *sql.DB {
	driver := "sqlite"
	place := "file:" + filepath.Join(s.DataDir, "arauto.db") + "?mode=ro&_busy_timeout=5000"
	if s.postgres.URL() != "" {
		driver = "pgx"
		place = s.postgres.URL()
	}
	return openDatabase(s.T, driver, place)
}

func (s *soak) query(statement string) []string {
	db := s.connect()
	defer db.Close()
	return queryTexts(s.T, db, statement)
}

// expectAllDelivered holds the shop's deliveries against what was acknowledged and what arrived, and counts them.
func (sh *shop) expectAllDelivered(figures figuresByDestination) {
	t := sh.T
	stored := map[string]bool{}
	for cursor := ""; ; {
		page := sh.call(http.StatusOK, soakRequest{path: "/v1/deliveries?limit=100" + cursor})
		for _, delivery := range page.List("data") {
			id := delivery.Text("event_id")
			status := delivery.Text("status")
			if status != "succeeded" || !sh.inbox.has(id) {
				t.Fatalf("in %s, %s is %s; it has arrived: %t", sh.name, id, status, sh.inbox.has(id))
			}
			stored[id] = true
			figures.count(delivery.Text("destination_id"), status, 1)
		}
		next, hasMore := page["meta"].(map[string]any)["next_cursor"].(string)
		if !hasMore {
			break
		}
		cursor = "&cursor=" + next
	}
	for _, id := range sh.acknowledged {
		if !stored[id] {
			t.Fatalf("in %s, %s was acknowledged and has no delivery", sh.name, id)
		}
	}
	if extra := len(stored) - len(sh.acknowledged); extra > sh.unanswered {
		t.Errorf("%s has %d events that were never acknowledged, from %d requests without an answer",
			sh.name, extra, sh.unanswered)
	}
}
