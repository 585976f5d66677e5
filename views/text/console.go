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
	DeliveriesHeld      = Phrase{"Retidas por pausa", "Held by a pause"}
	LongestDelay        = Phrase{"Maior atraso", "Longest delay"}
	NoDelay             = Phrase{"Nenhum", "None"}
	NobodyIsFailing     = Phrase{"Nenhum destino está falhando.", "No destination is failing."}
	LongestDelays       = Phrase{"Maiores atrasos", "Longest delays"}
	DelaysIntro         = Phrase{"Entregas que já poderiam sair e esperam a vez. Importações e recuperações não contam.", "Deliveries that could go already and wait for their turn. Imports and recoveries do not count."}
	Customer            = Phrase{"Cliente", "Customer"}
	Why                 = Phrase{"Por quê", "Why"}
	DelayedFor          = Phrase{"Atraso de %s", "%s late"}
	FailureNotKept      = Phrase{"A última falha não está mais guardada.", "The last failure is no longer kept."}

	FindCustomer      = Phrase{"Nome ou id do cliente", "Customer's name or id"}
	FindButton        = Phrase{"Buscar", "Find"}
	ExternalID        = Phrase{"Id na plataforma", "Id in the platform"}
	CustomerSince     = Phrase{"Criado", "Created"}
	NoCustomers       = Phrase{"Nenhum cliente ainda", "No customers yet"}
	NoCustomersHint   = Phrase{"Eles aparecem quando a plataforma cria espaços de trabalho com POST /v1/workspaces.", "They appear when the platform creates workspaces with POST /v1/workspaces."}
	NoSuchCustomer    = Phrase{"Nenhum cliente com esse nome ou id", "No customer has that name or id"}
	NoSuchCustomerTip = Phrase{"Tente só uma parte do nome.", "Try just a part of the name."}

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
