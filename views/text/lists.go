package text

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

// Outcomes names each outcome, for one delivery and for a list of them.
var Outcomes = map[model.Outcome]struct{ Label, Plural Phrase }{
	model.Delivered:    {Phrase{"Entregue", "Delivered"}, Phrase{"Entregues", "Delivered"}},
	model.OnTheWay:     {Phrase{"A caminho", "On the way"}, Phrase{"A caminho", "On the way"}},
	model.NotDelivered: {Phrase{"Não entregue", "Not delivered"}, Phrase{"Não entregues", "Not delivered"}},
}

// The rows and filters of a list of deliveries.
var (
	Result             = Phrase{"Resultado", "Outcome"}
	WhatHappened       = Phrase{"O que aconteceu", "What happened"}
	LastAttempt        = Phrase{"Última tentativa", "Last attempt"}
	AfterAttempts      = Phrase{"%s, %d tentativas", "%s, %d attempts"}
	AcceptedWith       = Phrase{"aceito (%s)", "accepted (%s)"}
	ErrorCode          = Phrase{"erro %d", "error %d"}
	SkippedBecause     = Phrase{"ignorada: %s", "skipped: %s"}
	DeletedNamed       = Phrase{"%s (excluído)", "%s (deleted)"}
	FilterOrExport     = Phrase{"Filtrar ou exportar", "Filter or export"}
	AnyOf              = Phrase{"%s: qualquer", "%s: any"}
	TypeFilter         = Phrase{"Evento", "Event"}
	HTTPCode           = Phrase{"Código HTTP", "HTTP code"}
	HTTPFilter         = Phrase{"Resposta", "Response"}
	RemoveSpan         = Phrase{"Tirar o filtro de período: %s", "Remove the period filter: %s"}
	NoSuchID           = Phrase{"Nada com esse id", "Nothing has this id"}
	NoSuchIDHint       = Phrase{"Confira se o id está inteiro, ou procure esse texto dentro dos eventos.", "Check that the id is complete, or look for this text inside events."}
	ScannedBackTo      = Phrase{"A busca foi até %s. Pode haver mais antes disso.", "The search went back to %s. There may be more before that."}
	spanSince          = Phrase{"Desde %s", "Since %s"}
	spanBefore         = Phrase{"Antes de %s", "Before %s"}
	spanWithinDay      = Phrase{"%s, das %s às %s", "%s, %s to %s"}
	spanBetween        = Phrase{"De %s a %s", "%s to %s"}
	layoutSpanMinute   = Phrase{"15:04", "15:04"}
	layoutSpanDayClock = Phrase{"02/01/2006 15:04", "2 Jan 2006 15:04"}
)

// StatusCodeClasses names the classes of HTTP codes that the filter offers, by their value in the query.
var StatusCodeClasses = map[string]Phrase{
	"2xx": {"2xx · aceitas", "2xx · accepted"},
	"3xx": {"3xx · redirecionadas", "3xx · redirected"},
	"4xx": {"4xx · recusadas", "4xx · refused"},
	"5xx": {"5xx · erro no servidor", "5xx · server error"},
}

// Resending the selected rows, or all that match.
var (
	ClearSelection         = Phrase{"Desmarcar", "Untick all"}
	ResendMatching         = Phrase{"Reenviar a lista inteira…", "Resend all that match…"}
	ResendMatchingQuestion = Plural{Phrase{"Reenviar 1 entrega?", "Resend 1 delivery?"}, Phrase{"Reenviar %d entregas?", "Resend %d deliveries?"}}
	ResendMatchingButton   = Plural{Phrase{"Reenviar 1 entrega", "Resend 1 delivery"}, Phrase{"Reenviar %d entregas", "Resend %d deliveries"}}
	ResendMatchingHint     = Phrase{"Só vão as entregas contadas aqui, da mais antiga para a mais nova. Você acompanha e pode cancelar na página de cada destino.", "Only the deliveries counted here are sent, oldest first. You can follow and cancel it on each destination's page."}
	NothingToResend        = Phrase{"Nada para reenviar nesta lista", "Nothing in this list to resend"}
	BackToList             = Phrase{"Voltar à lista", "Back to the list"}
	CandidatesArePartial   = Phrase{"A lista é maior do que isso. O limite é de %d entregas por vez, e foram contadas as mais recentes. Para as outras, repita depois ou filtre por data.", "The list is longer than this. The limit is %d deliveries at a time, and the newest were counted. For the others, repeat later or filter by date."}
	CountForDestination    = Phrase{"Para %s: %d", "To %s: %d"}
	SomeAlreadyDelivered   = Plural{Phrase{"1 delas já foi entregue e vai chegar de novo.", "1 of them was already delivered and will arrive again."}, Phrase{"%d delas já foram entregues e vão chegar de novo.", "%d of them were already delivered and will arrive again."}}
	LeftOutDeleted         = Plural{Phrase{"Fica de fora 1 entrega de um destino excluído.", "1 delivery to a deleted destination is left out."}, Phrase{"Ficam de fora %d entregas de destinos excluídos.", "%d deliveries to deleted destinations are left out."}}
	LeftOutNotTried        = Plural{Phrase{"Fica de fora 1 entrega que ainda espera a primeira tentativa.", "1 delivery that still awaits its first attempt is left out."}, Phrase{"Ficam de fora %d entregas que ainda esperam a primeira tentativa.", "%d deliveries that still await their first attempt are left out."}}
	ResendingMatching      = Plural{Phrase{"1 entrega será reenviada. Acompanhe na página do destino.", "1 delivery will be resent. Follow it on the destination's page."}, Phrase{"%d entregas serão reenviadas. Acompanhe na página de cada destino.", "%d deliveries will be resent. Follow them on each destination's page."}}
	NothingWasResent       = Phrase{"Nada foi reenviado: essas entregas já chegaram, já foram reenviadas ou perderam o destino.", "Nothing was resent: these deliveries have arrived, were resent or lost their destination."}
)

// The export.
var (
	ExportCSV         = Phrase{"Exportar CSV", "Export CSV"}
	ExportWillCut     = Phrase{"só as %d mais recentes", "only the newest %d"}
	ExportFileName    = Phrase{"entregas-%s.csv", "deliveries-%s.csv"}
	ExportCut         = Phrase{"A exportação parou no limite de %d entregas. As mais antigas estão em %s", "The export stopped at its limit of %d deliveries. The older ones are at %s"}
	ExportInterrupted = Phrase{"A exportação foi interrompida e este arquivo está incompleto. Exporte de novo.", "The export was interrupted and this file is incomplete. Export again."}
	ObjectID          = Phrase{"Id do objeto", "Object id"}
	ObjectDetails     = Phrase{"Nome e detalhes", "Name and details"}
	DestinationID     = Phrase{"Id do destino", "Destination id"}
	Reason            = Phrase{"Motivo", "Reason"}
)

// TabCount formats how many deliveries a tab has, as "1.000+" if the count is capped.
func TabCount(ctx context.Context, figures model.DeliveryCounts, outcome model.Outcome) string {
	count := figures.Of(outcome)
	if figures.Capped && count >= model.CountCap {
		return Number.In(ctx, model.CountCap) + "+"
	}
	return Number.In(ctx, count)
}

// Span describes a period in the reader's zone, such as "05/03/2030, das 14:00 às 15:00".
func Span(ctx context.Context, span model.Period) string {
	start := span.Since
	end := span.Until.Add(time.Millisecond)
	day := func(at model.Millis) string { return LocalTime(ctx, at, layoutDate) }
	minute := func(at model.Millis) string { return LocalTime(ctx, at, layoutSpanMinute) }
	dayAndMinute := func(at model.Millis) string { return LocalTime(ctx, at, layoutSpanDayClock) }
	beginsDay := func(at model.Millis) bool { return day(at-1) != day(at) }
	switch {
	case !span.Until.IsSet():
		return spanSince.In(ctx, dayAndMinute(start))
	case !span.Since.IsSet():
		return spanBefore.In(ctx, dayAndMinute(end))
	case day(start) != day(span.Until):
		return spanBetween.In(ctx, dayAndMinute(start), dayAndMinute(end))
	case beginsDay(start) && beginsDay(end):
		return day(start)
	}
	return spanWithinDay.In(ctx, day(start), minute(start), minute(end))
}
