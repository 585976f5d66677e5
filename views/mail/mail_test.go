package mail_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views/brand"
	"github.com/arauto-webhooks/arauto/views/mail"
)

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestAnAlertLeadsThroughThePlatformUnlessItsReaderHasAPassword(t *testing.T) {
	site := mail.Site{
		PublicURL: "https://arauto.example",
		Catalog:   event.BuiltIn().Live(),
		PortalURL: &url.URL{Scheme: "https", Host: "app.example", Path: "/webhooks", RawQuery: "from=mail"},
	}
	report := model.AlertReport{Language: model.English, Workspace: model.Workspace{Seq: 1, ID: "wsp_1"}}
	report.Stage = model.StageFailing
	report.DestinationID = "dst_1"
	wantIn(t, site.Alert(report).Body,
		"\nhttps://app.example/webhooks?from=mail&path=%2Fsettings%2Fdeveloper%2Fdestinations%2Fdst_1&workspace=wsp_1\n")
	report.IsForMember = true
	wantIn(t, site.Alert(report).Body, "\nhttps://arauto.example/settings/developer/destinations/dst_1?workspace=wsp_1\n")
	if html := site.Alert(report).HTML; html != "" {
		t.Errorf("without a brand there is HTML: %s", html)
	}
}

func TestMailShowsTheBrandAndKeepsTextAsText(t *testing.T) {
	site := mail.Site{PublicURL: "https://arauto.example", Brand: brand.Brand{
		Name: "100% <Loja>", Color: &brand.Color{255, 255, 0}, Logo: &brand.File{URL: "/brand/logo?v=1"},
	}}
	reset := site.PasswordReset(model.Person{Language: model.Portuguese}, "/reset-password/x")
	wantIn(t, reset.Subject+"\n"+reset.SenderName+"|"+reset.Body, "nova senha em 100% <Loja>\n100% <Loja>|", "-- \n100% <Loja>\n")
	wantIn(t, reset.HTML, "100% &lt;Loja&gt;", `src="https://arauto.example/brand/logo?v=1"`, "#ffff00",
		`<a href="https://arauto.example/reset-password/x"`)

	invitation := model.Invitation{Language: model.English, Role: model.RoleOwner, Workspace: model.Workspace{Name: `<a href="x">`}}
	if html := site.Invitation(invitation, "/invitation/x").HTML; strings.Count(html, "<a ") != 1 {
		t.Errorf("the invitation has other links than its own: %s", html)
	}
}

func TestAnAlertNamesWhatFailedInTheOwnersWordsAndWithoutABuyersData(t *testing.T) {
	const body = `{"type":"order.updated","data":{"object":{"id":"ord_1","name":"Ana","status":"paid","amount":19700},` +
		`"previous_attributes":{"status":"pending"}}}`
	report := model.AlertReport{Language: model.Portuguese, Workspace: model.Workspace{Seq: 1}}
	report.Stage = model.StageFailing
	report.Outlook.LastFailure = &model.Attempt{StatusCode: 404}
	report.FailedEvent = &model.Event{Type: "order.updated", Body: []byte(body)}
	wantIn(t, mail.Site{Catalog: event.BuiltIn().Live()}.Alert(report).Body, "\nO último que falhou: Pedido pago · R$ 197,00\n")
}
