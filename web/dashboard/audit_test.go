package dashboard_test

import (
	"database/sql"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func TestTheAuditLogSaysWhoDidWhatAndAnActivityTabIsPartOfIt(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		owner := signedIn(r)
		developer := signedInAs(r, r.AddMember(developerEmail, model.RoleDeveloper))
		_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK), "order.*")
		path := views.DestinationPath(d.ID)
		developer.get(editPath(d)).submit("Salvar", url.Values{"description": {"<b>ERP</b>"}, "headers": {"X-Key: sigilo"}})
		developer.get(path + "/secret")
		e := r.Deliver()
		developer.get(views.DeliveryPath(r.History(e, d).ID()) + "/curl")
		developer.get(views.ExportPath + "?outcome=delivered&id=sigilo&type=sigilo&destination=" + d.ID)

		log := owner.get(views.AuditPath).wantAbsent("sigilo", "<b>ERP", r.Secret(d))
		var lines []string
		for _, cells := range log.cells()[:4] {
			lines = append(lines, cells[0]+" | "+cells[1])
		}
		deliverytest.Equal(t, "the log", lines, []string{
			"Exportou entregas destino: <b>ERP</b>resultado: Entregues | " + developerEmail,
			"Gerou um cURL assinado · <b>ERP</b> " + e.ID + " | " + developerEmail,
			"Viu o segredo · <b>ERP</b> | " + developerEmail,
			"Editou · <b>ERP</b> nome: em branco → mudou para <b>ERP</b>" +
				"cabeçalhos: em branco → mudou para X-Key: ******** | " + developerEmail,
		})
		log.click("Equipe").wantText("Convidar")
		owner.get(views.AuditPath+"?about=people").wantText("Adicionou à equipe", "Linha de comando").wantAbsent("Editou")
		developer.get(path+"/activity").wantText("Viu o segredo", "X-Key: ********").wantAbsent("Exportou", "Adicionou")

		log.wantText(e.ID).click(e.ID).wantStatus(http.StatusOK)
		r.Advance(31 * 24 * time.Hour)
		r.Finish(jobs.Pruning(r.Store, r.Clock, jobs.Retention{Period: 30 * 24 * time.Hour}).Step)
		newClient(r).signIn(ownerEmail, ownerPassword).click("Auditoria").wantText(e.ID).wantAbsent(views.EventPath(e.ID))
	})
}

func TestEveryActionOfTheAuditLogHasWords(t *testing.T) {
	for _, action := range model.Actions() {
		if text.Activities[action] == (text.Phrase{}) {
			t.Errorf("%s has none", action)
		}
	}
	deliverytest.Equal(t, "actions with words", len(text.Activities), len(model.Actions()))
	deliverytest.Equal(t, "subjects with words", len(text.AuditSubjects), len(model.AuditSubjects))
}

func TestNothingIsDoneOrShownThatTheAuditLogCannotTake(t *testing.T) {
	r := newRig(t)
	w := &formWalk{Rig: r, db: openRigFile(r)}
	c := signedIn(r)
	w.setScene()
	invite(r, "convite@loja.example", model.RoleSupport)
	forms := map[string]filledForm{}
	var showingSecrets []string
	for _, p := range crawl(c) {
		maps.Copy(forms, w.formsOn(p))
		if strings.HasSuffix(p.path, "/secret") || strings.HasSuffix(p.path, "/curl") {
			showingSecrets = append(showingSecrets, p.path)
		}
	}
	writable, err := sql.Open("sqlite", r.Database.Path())
	r.Must(err)
	defer writable.Close()
	_, err = writable.Exec(`CREATE TRIGGER broken BEFORE INSERT ON audit_entries BEGIN SELECT RAISE(ABORT, 'no'); END`)
	r.Must(err)

	checked := 0
	for route, form := range forms {
		isPersonal := !strings.HasPrefix(route, "~") && !strings.HasPrefix(route, views.TeamPath) &&
			route != views.WorkspacePath && route != views.AlertsPath
		makesEvent := strings.HasPrefix(route, "~/objects") && !strings.HasSuffix(route, "/erase")
		if isPersonal || makesEvent {
			continue
		}
		checked++
		response, changed := w.changedBy(c, form)
		if response.status < http.StatusInternalServerError || len(changed) > 0 {
			t.Errorf("%s answered %d and changed %v", route, response.status, changed)
		}
	}
	for _, path := range append(showingSecrets, views.ExportPath) {
		c.get(path).wantStatus(http.StatusServiceUnavailable).wantAbsent("whsec_", "v1=", "evt_")
	}
	if checked < 20 || len(showingSecrets) == 0 {
		t.Errorf("the crawl found only %d forms and %d pages", checked, len(showingSecrets))
	}
}

func TestWhatAPersonDoesToAnObjectOrTheirPasswordIsAuditedByName(t *testing.T) {
	r := newRig(t)
	developer := newClient(r)
	developer.post(r.SignInLink(r.AddMember("dev@loja.example", model.RoleDeveloper)).Path, nil)
	developer.get(views.KindPath("order")).click("Novo objeto").submit("Criar objeto", typedObject(`{"id":"ord_7"}`)).
		click("Editar").submit("Salvar", typedObject(`{"id":"ord_7","buyer":"Bia"}`)).
		click("Excluir").submit("Excluir", nil)
	developer.get(views.AccountPath).
		submit("Alterar senha", url.Values{"current_password": {ownerPassword}, "password": {"outra senha comprida"}})
	signedIn(r).get(views.AuditPath).wantAbsent("Bia").
		wantText("dev@loja.example", "ord_7", "Criou um objeto", "Alterou um objeto", "Excluiu um objeto", "Trocou a própria senha")
}
