package text

var (
	Objects         = Phrase{"Objetos", "Objects"}
	ObjectsIntro    = Phrase{"O estado atual de cada produto, preço, conteúdo e pedido. Cada mudança gera um evento de verdade.", "The current state of each product, price, asset and order. Every change makes a real event."}
	ObjectsReadOnly = Phrase{"O estado atual de cada objeto. Eles são alterados na plataforma; aqui você só consulta.", "The current state of each object. They are changed on the platform; here you can only read them."}
	NewObject       = Phrase{"Novo objeto", "New object"}
	NewObjectIn     = Phrase{"Novo objeto em %s", "New object in %s"}
	NoObjects       = Phrase{"Nada por aqui ainda", "Nothing here yet"}
	NoObjectsHint   = Phrase{"Os objetos aparecem quando a plataforma os informa pela API.", "Objects appear when the platform reports them through the API."}
	Updated         = Phrase{"Última mudança", "Last change"}
	CurrentState    = Phrase{"Estado atual", "Current state"}
	LastState       = Phrase{"Último estado", "Last state"}
	Timeline        = Phrase{"Linha do tempo", "Timeline"}
	NoTimeline      = Phrase{"Os eventos deste objeto já passaram do prazo de retenção.", "This object's events are past retention."}
	ObjectJSON      = Phrase{"Objeto em JSON", "The object as JSON"}
	ObjectJSONHint  = Phrase{"Ao salvar, um evento de verdade vai para os destinos que escolheram esse tipo.", "Saving sends a real event to the destinations that chose its type."}
	CreateObject    = Phrase{"Criar objeto", "Create object"}
	EditName        = Phrase{"Editar %s", "Edit %s"}
	Delete          = Phrase{"Excluir", "Delete"}
	DeleteObject    = Phrase{"Os destinos que escolheram %s recebem o último estado, e a API deixa de devolver este objeto.", "Destinations that chose %s get its last state, and the API no longer returns this object."}
	WhatChanged     = Phrase{"O que mudou", "What changed"}
	Field           = Phrase{"Campo", "Field"}
	Before          = Phrase{"Antes", "Before"}
	After           = Phrase{"Depois", "After"}
	FieldRemoved    = Phrase{"campo removido", "field removed"}
)

// Answers to a change of an object.
var (
	ObjectChanged   = Phrase{"Pronto. O evento foi criado.", "Done. The event was created."}
	ObjectUnchanged = Phrase{"Nada mudou, então nenhum evento foi criado.", "Nothing changed, so no event was created."}
)
