package text

// The page's frame.
var (
	Settings        = Phrase{"Configurações", "Settings"}
	Developer       = Phrase{"Desenvolvedor", "Developer"}
	Destinations    = Phrase{"Destinos", "Destinations"}
	Deliveries      = Phrase{"Entregas", "Deliveries"}
	Events          = Phrase{"Eventos", "Events"}
	Keys            = Phrase{"Chaves de API", "API keys"}
	Account         = Phrase{"Conta", "Account"}
	Language        = Phrase{"Idioma", "Language"}
	SignOut         = Phrase{"Sair", "Sign out"}
	SkipToContent   = Phrase{"Ir para o conteúdo", "Skip to content"}
	Offline         = Phrase{"Sem resposta do servidor. Esta página pode estar desatualizada.", "The server is not answering. This page may be out of date."}
	CannotContinue  = Phrase{"Não foi possível continuar", "That did not work"}
	BackToDashboard = Phrase{"Voltar ao painel", "Back to the dashboard"}
)

// Controls.
var (
	Save    = Phrase{"Salvar", "Save"}
	Cancel  = Phrase{"Cancelar", "Cancel"}
	Edit    = Phrase{"Editar", "Edit"}
	Copy    = Phrase{"Copiar", "Copy"}
	Copied  = Phrase{"Copiado", "Copied"}
	Actions = Phrase{"Ações", "Actions"}
	None    = Phrase{"Nenhum", "None"}
	AtLeast = Phrase{"Pelo menos %s", "At least %s"}
	// Saved is shown after any form that changes settings.
	Saved = Phrase{"Alterações salvas.", "Changes saved."}
)

// Lists and their filters.
var (
	Pages              = Phrase{"Páginas", "Pages"}
	Newest             = Phrase{"Mais recentes", "Newest"}
	Older              = Phrase{"Anteriores", "Older"}
	Filter             = Phrase{"Filtrar", "Filter"}
	FilterByID         = Phrase{"Id do pedido ou do evento", "Order or event id"}
	From               = Phrase{"De", "From"}
	To                 = Phrase{"Até", "To"}
	DaysInZone         = Phrase{"Datas no fuso %s", "Dates in %s"}
	NothingMatches     = Phrase{"Nada com esses filtros", "Nothing matches these filters"}
	NothingMatchesHint = Phrase{"Tente outro período ou tire um filtro.", "Try another period, or remove a filter."}
	ClearFilters       = Phrase{"Limpar filtros", "Clear filters"}
)

// Time. The layouts are for time.Format.
var (
	Milliseconds = Phrase{"%d ms", "%d ms"}
	Seconds      = Phrase{"%d s", "%d s"}
	Minutes      = Phrase{"%d min", "%d min"}
	Hours        = Phrase{"%d h", "%d h"}
	Days         = Phrase{"%d dias", "%d days"}
	Now          = Phrase{"agora", "now"}
	Ago          = Phrase{"há %s", "%s ago"}
	FromNow      = Phrase{"em %s", "in %s"}
	LayoutExact  = Phrase{"02/01/2006 15:04:05", "2 Jan 2006 15:04:05"}
)
