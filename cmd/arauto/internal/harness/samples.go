package harness

// The sample shop that AddOwner makes, and an event for it to publish.
const (
	ShopName       = "Loja Exemplo"
	OwnerEmail     = "dona@loja.example"
	OwnerPassword  = "uma senha comprida"
	DeveloperEmail = "dev@agencia.example"
	OrderEvent     = `{"type":"order.created","data":{"object":{"id":"ord_1"}}}`
)
