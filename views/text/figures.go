package text

import "github.com/arauto-webhooks/arauto/store/model"

// States names each state of a destination. One that is failing uses FailingFor.
var States = map[model.State]Phrase{
	model.StateUntried:    {"Ainda não testado", "Not tried yet"},
	model.StateUpToDate:   {"Em dia", "Up to date"},
	model.StateUnstable:   {"Instável", "Unstable"},
	model.StateBehind:     {"Atrasado", "Behind"},
	model.StateChallenged: Challenged,
	model.StatePaused:     Paused,
	model.StateHeld:       {"Retido pela plataforma", "Held by the platform"},
	model.StateDeleted:    Deleted,
}

// FigureCounts describes the count of each outcome.
var FigureCounts = map[model.Outcome]Plural{
	model.Delivered:    {Phrase{"1 entregue", "1 delivered"}, Phrase{"%d entregues", "%d delivered"}},
	model.OnTheWay:     {Phrase{"1 a caminho", "1 on the way"}, Phrase{"%d a caminho", "%d on the way"}},
	model.NotDelivered: {Phrase{"1 não entregue", "1 not delivered"}, Phrase{"%d não entregues", "%d not delivered"}},
}

// The home page and its chart.
var (
	LastWeek            = Phrase{"Últimos 7 dias", "Last 7 days"}
	LastMonth           = Phrase{"Últimos 30 dias", "Last 30 days"}
	FromBefore          = Phrase{"e %d de antes", "and %d from before"}
	RecoverInShort      = Phrase{"Recuperar", "Recover"}
	SeeValues           = Phrase{"Ver os valores", "See the values"}
	NoRecentDeliveries  = Phrase{"Sem entregas", "No deliveries"}
	Missing             = Plural{Phrase{"falta 1", "1 missing"}, Phrase{"faltam %d", "%d missing"}}
	Resolve             = Phrase{"Resolver", "Fix"}
	DeletedDestinations = Phrase{"Destinos excluídos (%d)", "Deleted destinations (%d)"}
)
