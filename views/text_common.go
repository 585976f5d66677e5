package views

// The page's frame.
var (
	txtSettings        = Phrase{"Configurações", "Settings"}
	txtDeveloper       = Phrase{"Desenvolvedor", "Developer"}
	txtDestinations    = Phrase{"Destinos", "Destinations"}
	txtDeliveries      = Phrase{"Entregas", "Deliveries"}
	txtEvents          = Phrase{"Eventos", "Events"}
	txtKeys            = Phrase{"Chaves de API", "API keys"}
	txtAccount         = Phrase{"Conta", "Account"}
	txtLanguage        = Phrase{"Idioma", "Language"}
	txtSignOut         = Phrase{"Sair", "Sign out"}
	txtSkipToContent   = Phrase{"Ir para o conteúdo", "Skip to content"}
	txtOffline         = Phrase{"Sem resposta do servidor. Esta página pode estar desatualizada.", "The server is not answering. This page may be out of date."}
	txtCannotContinue  = Phrase{"Não foi possível continuar", "That did not work"}
	txtBackToDashboard = Phrase{"Voltar ao painel", "Back to the dashboard"}
)

// Controls.
var (
	txtSave    = Phrase{"Salvar", "Save"}
	txtCancel  = Phrase{"Cancelar", "Cancel"}
	txtEdit    = Phrase{"Editar", "Edit"}
	txtCopy    = Phrase{"Copiar", "Copy"}
	txtCopied  = Phrase{"Copiado", "Copied"}
	txtActions = Phrase{"Ações", "Actions"}
	txtNone    = Phrase{"Nenhum", "None"}
	txtAtLeast = Phrase{"Pelo menos %s", "At least %s"}
	// Saved answers any form that changes settings.
	Saved = Phrase{"Alterações salvas.", "Changes saved."}
)

// Lists and their filters.
var (
	txtPages              = Phrase{"Páginas", "Pages"}
	txtNewest             = Phrase{"Mais recentes", "Newest"}
	txtOlder              = Phrase{"Anteriores", "Older"}
	txtFilter             = Phrase{"Filtrar", "Filter"}
	txtAllTypes           = Phrase{"Todos os tipos", "All types"}
	txtAllDestinations    = Phrase{"Todos os destinos", "All destinations"}
	txtFilterByID         = Phrase{"Id do objeto ou evento", "Object or event id"}
	txtFrom               = Phrase{"De", "From"}
	txtTo                 = Phrase{"Até", "To"}
	txtDaysInZone         = Phrase{"Datas no fuso %s", "Dates in %s"}
	txtNothingMatches     = Phrase{"Nada com esses filtros", "Nothing matches these filters"}
	txtNothingMatchesHint = Phrase{"Tente outro período, tipo ou status.", "Try another period, type or status."}
	txtClearFilters       = Phrase{"Limpar filtros", "Clear filters"}
)

// Time. The layouts are for time.Format.
var (
	txtMilliseconds = Phrase{"%d ms", "%d ms"}
	txtSeconds      = Phrase{"%d s", "%d s"}
	txtMinutes      = Phrase{"%d min", "%d min"}
	txtHours        = Phrase{"%d h", "%d h"}
	txtDays         = Phrase{"%d dias", "%d days"}
	txtNow          = Phrase{"agora", "now"}
	txtAgo          = Phrase{"há %s", "%s ago"}
	txtIn           = Phrase{"em %s", "in %s"}
	layoutExact     = Phrase{"02/01/2006 15:04:05", "2 Jan 2006 15:04:05"}
)
