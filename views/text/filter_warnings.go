package text

import (
	"context"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
)

// The question before a destination is saved with a likely mistake.
var (
	CheckBeforeSaving = Phrase{"Ainda não foi salvo. Confira:", "Not saved yet. Please check:"}
	SeeIt             = Phrase{"Ver esse destino", "See that destination"}
	CorrectIt         = Phrase{"Corrigir", "Correct it"}
	SaveAnyway        = Phrase{"Salvar assim mesmo", "Save anyway"}
	SameAddress       = Phrase{"“%s” já envia para este endereço. Um evento que os dois escolherem chega duas vezes.", "“%s” already sends to this address. An event that both have chosen arrives twice."}
)

var (
	kindNotChosen   = Phrase{"Nenhum evento de %s está marcado, então a condição “%s” não muda nada.", "No event of %s is ticked, so the condition “%s” changes nothing."}
	unknownField    = Phrase{"Nenhum evento recente tem o campo %s. Confira a grafia, ou escolha um da lista.", "No recent event has the field %s. Check its spelling, or pick one from the list."}
	unknownValue    = Phrase{"Nos eventos recentes, %s nunca foi “%s”. Outros valores: %s.", "In the recent events, %s was never “%s”. Other values: %s."}
	listOfOneNumber = Phrase{"A lista de %s tem um número só. Se eram dois, separe-os com ponto e vírgula.", "The list for %s has a single number. If you meant two, put a semicolon between them."}
	contradiction   = Phrase{"Nada seria enviado: “%s” nunca valem juntas. Para aceitar um valor ou outro, use “é um destes”.", "Nothing would be sent: “%s” never hold together. To take one value or another, use “is one of”."}
	noEarlierValues = Phrase{"“%s” nunca seria enviado: esse evento não diz o que mudou, e a condição “%s” depende disso.", "“%s” would never be sent: that event does not say what changed, and the condition “%s” depends on it."}
	repeatedStatus  = Phrase{"Com “%s”, qualquer mudança posterior também é enviada, e a mesma novidade pode chegar várias vezes. Para enviá-la uma vez só, use “passa a ser” ou acrescente uma condição com “mudou”.", "With “%s”, any later change is sent too, so the same news can arrive several times. To send it once, use “becomes”, or add a condition with “has changed”."}
	nonePasses      = Phrase{"Nenhum dos eventos recentes seria enviado com “%s”.", "None of the recent events would be sent with “%s”."}
)

// FilterWarning says what is likely to be wrong with a destination's filters.
func FilterWarning(ctx context.Context, w filter.Warning, fields shape.Fields, catalog *event.Catalog) string {
	name := w.Conditions[0].Field
	typing := ValueCodec(ctx, fields)
	conditions := Conditions(ctx, w.Conditions, fields)
	switch w.Reason {
	case filter.KindNotChosen:
		kind, _ := catalog.Kind(w.Conditions[0].Kind())
		return kindNotChosen.In(ctx, FromCatalog(ctx, kind.Label), conditions)
	case filter.UnknownField:
		return unknownField.In(ctx, typing.Label(name))
	case filter.UnknownValue:
		typed := fieldValue(ctx, fields, name, w.Value)
		others := slices.DeleteFunc(typing.Suggestions(name), func(known string) bool { return known == typed })
		return unknownValue.In(ctx, typing.Label(name), typed, strings.Join(others, ", "))
	case filter.ListOfOneNumber:
		return listOfOneNumber.In(ctx, typing.Label(name))
	case filter.Contradiction:
		return contradiction.In(ctx, conditions)
	case filter.NoEarlierValues:
		return noEarlierValues.In(ctx, FromCatalog(ctx, catalog.TitleOf(w.EventType)), conditions)
	case filter.RepeatedStatus:
		return repeatedStatus.In(ctx, conditions)
	}
	return nonePasses.In(ctx, conditions)
}
