package demo

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	membersPath   = "/membros/webhooks"
	marketingPath = "/marketing/webhooks"
	oldERPPath    = "/erp/webhooks"
	newERPPath    = "/erp/v2/webhooks"
	invoicesPath  = "/notas/webhooks"
	helpDeskPath  = "/suporte/webhooks"
)

// When things happened, counted back from the demo's start.
const (
	erpMoved          = 66 * time.Hour
	marketingWentDown = 18 * time.Hour
	marketingCameBack = 9 * time.Hour
	invoicesBroke     = 7 * time.Hour
)

// receivers simulates the shop's three servers: a healthy one, a flaky one that was also down for some hours, and one
// that has moved and returns 404 until its address is fixed. It simulates the other shops' servers too.
type receivers struct {
	server  *http.Server
	baseURL string
	// timeAgo is how far the simulated time is before the demo's start. It is about 0 once the demo is live.
	timeAgo        atomic.Int64
	marketingCalls atomic.Int64
}

func startReceivers() (*receivers, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &receivers{baseURL: "http://" + listener.Addr().String()}
	r.server = &http.Server{Handler: r, ReadHeaderTimeout: time.Second}
	go func() { _ = r.server.Serve(listener) }() // It returns when stop closes the server.
	return r, nil
}

func (r *receivers) stop() { _ = r.server.Close() }

func (r *receivers) setTimeAgo(ago time.Duration) { r.timeAgo.Store(int64(ago)) }

func (r *receivers) newERPAddress() string { return r.baseURL + newERPPath }

func (r *receivers) subscribe(ctx context.Context, service *delivery.Service, actor model.Actor) error {
	for _, d := range []struct {
		name, path string
		types      []string
	}{
		{"Área de membros", membersPath, []string{"*"}},
		{"E-mail marketing", marketingPath, []string{"order.created", "order.updated"}},
		{"ERP da loja", oldERPPath, []string{"order.*", "product.updated"}},
	} {
		created, err := service.CreateDestination(ctx, actor,
			option.URL.To(r.baseURL+d.path), option.Description.To(d.name), option.EventTypes.To(d.types),
			option.CatchUp.To(true))
		if err != nil {
			return err
		}
		// Whoever sets up a receiver has to look at its secret.
		if _, err := service.RevealSecrets(ctx, actor, created); err != nil {
			return err
		}
	}
	return nil
}

func (r *receivers) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	_, _ = io.Copy(io.Discard, request.Body)
	ago := time.Duration(r.timeAgo.Load())
	path := request.URL.Path
	isERP := path == newERPPath || (path == oldERPPath && ago >= erpMoved)
	exists := isERP || slices.Contains([]string{membersPath, marketingPath, invoicesPath, helpDeskPath}, path)
	switch {
	case !exists:
		http.Error(w, "Página não encontrada. Os webhooks agora ficam em "+r.newERPAddress(), http.StatusNotFound)
	case path == marketingPath && r.marketingFails(ago):
		http.Error(w, "Serviço temporariamente indisponível", http.StatusServiceUnavailable)
	case path == invoicesPath && ago < invoicesBroke:
		http.Error(w, "Assinatura inválida", http.StatusUnauthorized)
	default:
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"recebido":true}`)
	}
}

// marketingFails is true for every ninth call, and for all calls during the outage.
func (r *receivers) marketingFails(ago time.Duration) bool {
	call := r.marketingCalls.Add(1)
	return call%9 == 0 || (ago < marketingWentDown && ago > marketingCameBack)
}
