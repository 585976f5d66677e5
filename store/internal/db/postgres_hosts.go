package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// defaultConnectTimeout is for each host, unless the URL has a connect_timeout.
const defaultConnectTimeout = 5 * time.Second

var errReadOnly = errors.New("this server is a standby or is set to read only, and Arauto has to write: " +
	"put the primary's address into the database URL, which may list several, as in postgres://user@one,two/name")

// postgresHosts are the servers that a database URL lists.
type postgresHosts struct {
	configs []*pgx.ConnConfig
	// lastGood is the index of the host that gave the last connection. It is tried first, or after
	// a failover every new connection would wait out the timeout of the host that has vanished.
	lastGood atomic.Int64
}

var (
	// urlForm allows one "@" before the query, ahead of the host. An unescaped "@", "/", "?" or "#" in a password
	// would put an "@" elsewhere.
	urlForm     = regexp.MustCompile(`^postgres(ql)?://([^/?#@]*@)?[^/?#@]*([/?#][^@=]*(=.*)?)?$`)
	keywordForm = regexp.MustCompile(`^[a-z_]+ *=`)
)

// mayBeMisread reports whether the parser has taken a password for something else, such as the name of a setting or of
// the database. The password would then be sent to the wrong server, and printed in the error.
func mayBeMisread(url string, read *pgx.ConnConfig) bool {
	hasKnownForm := urlForm.MatchString(url) || keywordForm.MatchString(url) && !strings.Contains(url, "://")
	return !hasKnownForm || strings.Contains(read.Host+read.User+read.Database, "=")
}

func parsePostgresURL(url string) (*postgresHosts, error) {
	if strings.IndexAny(url, `"'`) == 0 {
		return nil, errors.New("the database URL is in quotes; remove them")
	}
	config, err := pgx.ParseConfig(url)
	if err != nil || mayBeMisread(url, config) {
		// The parser's own message may quote a password.
		return nil, errors.New("the database URL must look like postgres://user:password@host:5432/name, " +
			"with special characters percent-encoded")
	}
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "arauto")
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, defaultConnectTimeout)
	// The parsed configuration does not tell a choice of "any" from no choice.
	if !strings.Contains(url, "target_session_attrs") && os.Getenv("PGTARGETSESSIONATTRS") == "" {
		config.ValidateConnect = requirePrimary
	}
	return &postgresHosts{configs: splitByHost(config)}, nil
}

func requirePrimary(ctx context.Context, conn *pgconn.PgConn) error {
	err := pgconn.ValidateConnectTargetSessionAttrsReadWrite(ctx, conn)
	if errors.Is(err, pgconn.ErrReadOnlyConnection) {
		return errReadOnly
	}
	return err
}

// splitByHost returns a configuration for each host. A host keeps
// the fallbacks that are its own, such as trying again without TLS.
func splitByHost(whole *pgx.ConnConfig) []*pgx.ConnConfig {
	host := whole.Copy()
	host.Fallbacks = nil
	hosts := []*pgx.ConnConfig{host}
	for _, fallback := range whole.Fallbacks {
		if fallback.Host == host.Host && fallback.Port == host.Port {
			host.Fallbacks = append(host.Fallbacks, fallback)
			continue
		}
		host = whole.Copy()
		host.Host = fallback.Host
		host.Port = fallback.Port
		host.TLSConfig = fallback.TLSConfig
		host.Fallbacks = nil
		hosts = append(hosts, host)
	}
	return hosts
}

// tryEach calls connect for one host after another, until it succeeds.
func (h *postgresHosts) tryEach(ctx context.Context, connect func(*pgx.ConnConfig) error) error {
	var failures []error
	first := int(h.lastGood.Load())
	for i := range h.configs {
		index := (first + i) % len(h.configs)
		host := h.configs[index]
		err := connect(host)
		if err == nil {
			h.lastGood.Store(int64(index))
			return nil
		}
		if errors.Is(err, errReadOnly) {
			// The driver's own message buries this among its other tries at the same host.
			err = fmt.Errorf("%s, port %d: %w", host.Host, host.Port, errReadOnly)
		}
		failures = append(failures, err)
		if ctx.Err() != nil {
			break
		}
	}
	return errors.Join(failures...)
}

// connect opens a connection that belongs to no pool.
func (h *postgresHosts) connect(ctx context.Context) (conn *pgx.Conn, err error) {
	err = h.tryEach(ctx, func(host *pgx.ConnConfig) error {
		conn, err = pgx.ConnectConfig(ctx, host)
		return err
	})
	return conn, err
}
