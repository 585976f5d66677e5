package dashboard_test

import (
	"net/http"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/web/dashboard"
)

func TestAProxysFaultIsThePlatformsAndAsksNothingOfTheOwner(t *testing.T) {
	r := newRig(t)
	proxy := r.UseProxy()
	c := signedIn(r)
	_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	proxy.RespondRaw("HTTP/1.1 407 " + deliverytest.ProxyPassword + "\r\n\r\n")
	e := r.Deliver()

	const blame = "A falha é da plataforma, e não do seu servidor."
	for _, path := range []string{views.DestinationPath(d.ID), views.DeliveryPath(r.History(e, d).ID())} {
		c.get(path).wantText(blame, "Falha da plataforma").
			wantAbsent("Falhando", "Copiar para o desenvolvedor", deliverytest.ProxyPassword)
	}

	proxy.Handle(nil)
	r.Advance(r.Schedule[0])
	c.get(views.DestinationPath(d.ID)).wantText("Em dia").wantAbsent(blame)
}

func TestEgressAddressesAreShownWhereAFirewallMayBeInTheWay(t *testing.T) {
	r := newRig(t)
	link := addOwner(r)
	c := newClientWith(r, siteURL, func(config *dashboard.Config) {
		config.EgressAddresses = []string{"203.0.113.7", "2001:db8::/64"}
	})
	c.post(link.Path, nil)
	const (
		inAdvice = "os endereços a liberar são: 203.0.113.7, 2001:db8::/64."
		inReport = "IPs de origem: 203.0.113.7, 2001:db8::/64"
	)
	c.get(views.GuidePath).wantText("Endereços para o seu firewall", "203.0.113.7", "2001:db8::/64")

	receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusNotFound))
	r.Deliver()
	c.get(views.DestinationPath(d.ID)).wantText(inReport).wantAbsent(inAdvice)
	receiver.Handle(deliverytest.RespondWith(http.StatusForbidden))
	r.Deliver()
	c.get(views.DestinationPath(d.ID)).wantText(inAdvice, inReport)

	unstated := newClient(r)
	unstated.post(linkOf(r, ownerEmail).Path, nil)
	unstated.get(views.GuidePath).wantAbsent("Endereços para o seu firewall")
	unstated.get(views.DestinationPath(d.ID)).wantText("403").wantAbsent("a liberar", "IPs de origem")
}
