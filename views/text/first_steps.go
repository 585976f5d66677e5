package text

// The path from a new workspace to a delivered test.
var (
	FirstSteps      = Phrase{"Três passos para receber os seus eventos", "Three steps to receive your events"}
	StepCreate      = Phrase{"Crie um destino", "Create a destination"}
	StepCreated     = Phrase{"Feito.", "Done."}
	StepSecret      = Phrase{"Copie o segredo, se pedirem", "Copy the secret, if asked"}
	StepSecretHint  = Phrase{"É uma senha com que o sistema que recebe confere que o evento veio daqui.", "It is a password with which the receiving system checks that an event came from here."}
	StepTest        = Phrase{"Envie um teste", "Send a test"}
	StepTestHint    = Phrase{"Quando ele aparecer como entregue, está tudo pronto.", "Once it shows as delivered, you are all set."}
	StepTestFailed  = Phrase{"O último envio não chegou.", "The last one did not arrive."}
	SeeTheSecret    = Phrase{"Ver o segredo", "See the secret"}
	AlmostThere     = Phrase{"Falta pouco.", "Almost there."}
	AlmostThereHint = Phrase{"Se o sistema que recebe pedir um segredo, copie o de baixo para lá. Depois, confira com um teste.", "If the receiving system asks for a secret, copy the one below into it. Then check with a test."}
	SendFirstTest   = Phrase{"Enviar o primeiro teste", "Send the first test"}
)

// The header.
var (
	Menu       = Phrase{"Menu da conta", "Account menu"}
	More       = Phrase{"Mais", "More"}
	OpenSearch = Phrase{"Abrir a busca", "Open the search"}
)
