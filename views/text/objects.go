package text

var (
	Objects         = Phrase{"Objetos", "Objects"}
	ObjectsIntro    = Phrase{"O estado atual de cada objeto. Cada mudança gera um evento de verdade.", "The current state of each object. Every change makes a real event."}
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
	DeleteHint      = Phrase{"Avisa os destinos de que ele deixou de existir. O histórico fica.", "Tells the destinations that it no longer exists. Its history stays."}
	DeleteObject    = Phrase{"Os destinos que escolheram “%s” recebem o último estado, e a API deixa de devolver este objeto.", "Destinations that chose “%s” get its last state, and the API no longer returns this object."}
	WhatChanged     = Phrase{"O que mudou", "What changed"}
	Field           = Phrase{"Campo", "Field"}
	Before          = Phrase{"Antes", "Before"}
	After           = Phrase{"Depois", "After"}
	FieldRemoved    = Phrase{"campo removido", "field removed"}
)

// Notices after a change of an object.
var (
	ObjectChanged   = Phrase{"Pronto. O evento foi criado.", "Done. The event was created."}
	ObjectUnchanged = Phrase{"Nada mudou, então nenhum evento foi criado.", "Nothing changed, so no event was created."}
)

// Erasing an object.
var (
	EraseData      = Phrase{"Apagar dados", "Erase data"}
	EraseHint      = Phrase{"Para atender à LGPD: apaga o objeto e todo o histórico dele, sem avisar os destinos.", "For LGPD requests: removes the object and all its history, and tells no destination."}
	EraseName      = Phrase{"Apagar todos os dados de %s?", "Erase all data of %s?"}
	EraseIntro     = Phrase{"Use quando alguém pedir a eliminação dos seus dados, como prevê a LGPD. Não dá para desfazer.", "Use this when someone asks for their data to be removed, as the LGPD provides. It cannot be undone."}
	EraseWhatGoes  = Phrase{"O objeto e os eventos sobre ele desaparecem, com as entregas e as respostas. O que ainda não foi entregue não será mais.", "The object and the events about it go, with their deliveries and responses. What has not been delivered yet never will be."}
	EraseWhatStays = Phrase{"Os destinos não são avisados, e continuam com o que já receberam. A auditoria guarda só o id, quem apagou e quando.", "Destinations are not told, and keep what they have already received. The audit log keeps only the id, who erased it and when."}
	EventsToErase  = Plural{Phrase{"1 evento será apagado.", "1 event will be erased."}, Phrase{"%d eventos serão apagados.", "%d events will be erased."}}
	EraseForGood   = Phrase{"Apagar para sempre", "Erase for good"}
	ObjectErased   = Plural{Phrase{"Os dados foram apagados, com 1 evento.", "The data is erased, with 1 event."}, Phrase{"Os dados foram apagados, com %d eventos.", "The data is erased, with %d events."}}
)
