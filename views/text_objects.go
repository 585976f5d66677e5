package views

var (
	txtObjects         = Phrase{"Objetos", "Objects"}
	txtObjectsIntro    = Phrase{"O estado atual de cada produto, preço, conteúdo e pedido. Cada mudança gera um evento de verdade.", "The current state of each product, price, asset and order. Every change makes a real event."}
	txtObjectsReadOnly = Phrase{"O estado atual de cada objeto. Eles são alterados na plataforma; aqui você só consulta.", "The current state of each object. They are changed on the platform; here you can only read them."}
	txtNewObject       = Phrase{"Novo objeto", "New object"}
	txtNewObjectIn     = Phrase{"Novo objeto em %s", "New object in %s"}
	txtNoObjects       = Phrase{"Nada por aqui ainda", "Nothing here yet"}
	txtNoObjectsHint   = Phrase{"Os objetos aparecem quando a plataforma os informa pela API.", "Objects appear when the platform reports them through the API."}
	txtUpdated         = Phrase{"Última mudança", "Last change"}
	txtCurrentState    = Phrase{"Estado atual", "Current state"}
	txtLastState       = Phrase{"Último estado", "Last state"}
	txtTimeline        = Phrase{"Linha do tempo", "Timeline"}
	txtNoTimeline      = Phrase{"Os eventos deste objeto já passaram do prazo de retenção.", "This object's events are past retention."}
	txtObjectJSON      = Phrase{"Objeto em JSON", "The object as JSON"}
	txtObjectJSONHint  = Phrase{"Ao salvar, um evento de verdade vai para os destinos que escolheram esse tipo.", "Saving sends a real event to the destinations that chose its type."}
	txtCreateObject    = Phrase{"Criar objeto", "Create object"}
	txtEditName        = Phrase{"Editar %s", "Edit %s"}
	txtDelete          = Phrase{"Excluir", "Delete"}
	txtDeleteObject    = Phrase{"Os destinos que escolheram %s recebem o último estado, e a API deixa de devolver este objeto.", "Destinations that chose %s get its last state, and the API no longer returns this object."}
	txtWhatChanged     = Phrase{"O que mudou", "What changed"}
	txtField           = Phrase{"Campo", "Field"}
	txtBefore          = Phrase{"Antes", "Before"}
	txtAfter           = Phrase{"Depois", "After"}
	txtFieldRemoved    = Phrase{"campo removido", "field removed"}
)

// Answers to a change of an object.
var (
	ObjectChanged   = Phrase{"Pronto. O evento foi criado.", "Done. The event was created."}
	ObjectUnchanged = Phrase{"Nada mudou, então nenhum evento foi criado.", "Nothing changed, so no event was created."}
)
