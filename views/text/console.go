package text

import "github.com/arauto-webhooks/arauto/store/model"

// The operator's console.
var (
	Console            = Phrase{"Console", "Console"}
	OperatorsConsole   = Phrase{"Console do operador", "Operator's console"}
	PlatformWorkspace  = Phrase{"Plataforma", "Platform"}
	ConsoleOverview    = Phrase{"Situação", "Overview"}
	ConsoleCustomers   = Phrase{"Clientes", "Customers"}
	ConsoleOwnWebhooks = Phrase{"Seus webhooks", "Your webhooks"}
	ConsoleIntro       = Phrase{"Como estão as entregas de todos os clientes agora.", "How the deliveries of all customers stand now."}

	FailingDestinations = Phrase{"Destinos falhando", "Failing destinations"}
	DeliveriesOnTheWay  = Phrase{"Entregas a caminho", "Deliveries on their way"}
	DeliveriesHeld      = Phrase{"Retidas", "Held"}
	LongestDelay        = Phrase{"Maior atraso", "Longest delay"}
	NoDelay             = Phrase{"Nenhum", "None"}
	NobodyIsFailing     = Phrase{"Nenhum destino está falhando.", "No destination is failing."}
	LongestDelays       = Phrase{"Maiores atrasos", "Longest delays"}
	DelaysIntro         = Phrase{"Entregas que já poderiam sair e esperam a vez. Importações e recuperações não contam.", "Deliveries that could go already and wait for their turn. Imports and recoveries do not count."}
	Customer            = Phrase{"Cliente", "Customer"}
	Why                 = Phrase{"Por quê", "Why"}
	DelayedFor          = Phrase{"Atraso de %s", "%s late"}
	FailureNotKept      = Phrase{"A última falha não está mais guardada.", "The last failure is no longer kept."}

	FindCustomer      = Phrase{"Cliente, ou id de evento ou objeto", "Customer, or id of an event or object"}
	FindButton        = Phrase{"Buscar", "Find"}
	ExternalID        = Phrase{"Id na plataforma", "Id in the platform"}
	CustomerSince     = Phrase{"Criado", "Created"}
	NoCustomers       = Phrase{"Nenhum cliente ainda", "No customers yet"}
	NoCustomersHint   = Phrase{"Eles aparecem quando a plataforma cria espaços de trabalho com POST /v1/workspaces.", "They appear when the platform creates workspaces with POST /v1/workspaces."}
	NoSuchCustomer    = Phrase{"Nada com esse nome ou id", "Nothing has that name or id"}
	NoSuchCustomerTip = Phrase{"Tente só uma parte do nome do cliente. O id de um evento, objeto ou requisição precisa ser exato.", "Try just a part of the customer's name. The id of an event, object or request has to be exact."}

	EnterWorkspace     = Phrase{"Entrar", "Enter"}
	EnterNamed         = Phrase{"Entrar em %s", "Enter %s"}
	EnterAsOperator    = Phrase{"Entrar como operador", "Enter as an operator"}
	EnteringIsLogged   = Phrase{"A sua entrada fica registrada na auditoria do cliente.", "Each visit of yours is recorded in the customer's audit log."}
	OperatorNotEntered = Phrase{"Você ainda não entrou neste espaço de trabalho, ou a sua visita terminou.", "You have not entered this workspace yet, or your visit has ended."}
	OperatingIn        = Phrase{"Você está no espaço de um cliente, como operador. O que fizer fica na auditoria dele.", "You are in a customer's workspace, as an operator. What you do goes into their audit log."}
	InPlatform         = Phrase{"Os destinos daqui são avisados quando os dos clientes falham, voltam ou mudam.", "The destinations here are told when those of customers fail, recover or change."}
)

// DelayReasons says to an operator why a customer's deliveries wait.
var DelayReasons = map[model.WaitReason]Phrase{
	model.WaitRateLimit:        {"O cliente limitou os envios por segundo.", "The customer has set a rate limit."},
	model.WaitConcurrencyLimit: {"O cliente limitou os envios simultâneos.", "The customer has limited the requests at once."},
	model.WaitRefusals:         {"O servidor do cliente recusa um ritmo maior.", "The customer's server refuses a faster pace."},
	model.WaitSlowResponses:    {"O servidor do cliente demora a responder.", "The customer's server is slow to answer."},
	model.WaitBusy:             {"Esta instalação está no ritmo máximo.", "This installation is going as fast as it can."},
}

// A customer's page, and the lists that lead to it.
var (
	Busiest           = Phrase{"Mais ativos", "Busiest"}
	BusiestIntro      = Phrase{"Os clientes com mais entregas nas últimas 24 horas.", "The customers with the most deliveries in the last 24 hours."}
	NobodyIsBusy      = Phrase{"Nenhuma entrega nas últimas 24 horas.", "No deliveries in the last 24 hours."}
	ShowAllCustomers  = Phrase{"Ver todos", "Show all"}
	OnlyBraked        = Phrase{"Só os suspensos ou limitados", "Only those suspended or limited"}
	NobodyIsBraked    = Phrase{"Nenhum cliente está suspenso ou limitado.", "No customer is suspended or limited."}
	CustomersWithID   = Phrase{"Clientes que têm um evento com esse id", "Customers that have an event with that id"}
	NewestEvent       = Phrase{"Evento mais recente", "Newest event"}
	DeliveriesInDay   = Phrase{"Entregas em 24 h", "Deliveries in 24 h"}
	DeliveriesWaiting = Phrase{"Entregas esperando", "Deliveries waiting"}

	Suspended         = Phrase{"Suspenso", "Suspended"}
	LimitedTo         = Phrase{"Até %v eventos/s", "Up to %v events/s"}
	Suspension        = Phrase{"Suspensão", "Suspension"}
	SuspendHint       = Phrase{"Nada é enviado aos destinos deste cliente, e ele não consegue desfazer isso. Os eventos continuam sendo aceitos, e esperam sem expirar.", "Nothing is sent to this customer's destinations, and they cannot undo that. Events are still accepted, and wait without expiring."}
	Suspend           = Phrase{"Suspender", "Suspend"}
	SuspendName       = Phrase{"Suspender “%s”?", "Suspend “%s”?"}
	EndSuspension     = Phrase{"Encerrar a suspensão", "End the suspension"}
	EndSuspensionName = Phrase{"Encerrar a suspensão de “%s”?", "End the suspension of “%s”?"}
	CustomerSuspended = Phrase{"Cliente suspenso.", "Customer suspended."}
	SuspensionEnded   = Phrase{"Suspensão encerrada.", "Suspension ended."}

	EventLimit      = Phrase{"Limite de eventos", "Limit on events"}
	EventLimitHint  = Phrase{"Acima do limite, a publicação recebe 429 e o evento não é guardado. Vale para cada nó, com folga de dez segundos.", "Past the limit, publishing gets 429 and the event is not stored. It counts on each node, with ten seconds' worth of burst."}
	NoEventLimit    = Phrase{"Sem limite", "No limit"}
	ChangeLimit     = Phrase{"Alterar o limite", "Change the limit"}
	LimitName       = Phrase{"Limite de eventos de “%s”", "Limit on the events of “%s”"}
	EventsPerSecond = Phrase{"Eventos por segundo", "Events a second"}
	BlankForNoLimit = Phrase{"Deixe em branco para não limitar.", "Leave it blank for no limit."}

	DeleteCustomer     = Phrase{"Excluir o cliente", "Delete the customer"}
	DeleteCustomerHint = Phrase{"Apaga os destinos, os eventos, as chaves e a equipe deste cliente. Não dá para desfazer.", "Erases this customer's destinations, events, keys and team. It cannot be undone."}
	DeleteCustomerName = Phrase{"Excluir “%s”?", "Delete “%s”?"}
	TypeNameToDelete   = Phrase{"Para confirmar, digite o nome do cliente", "To confirm, type the customer's name"}
	CustomerDeleted    = Phrase{"Cliente excluído. Os dados estão sendo apagados.", "Customer deleted. The data is being erased."}
)
