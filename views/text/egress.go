package text

// What is said when the platform's egress proxy keeps a request from leaving.
var (
	platformsFault           = Phrase{"Falha da plataforma", "Platform's fault"}
	stepLeaveItToThePlatform = Phrase{
		"A falha é da plataforma, e não do seu servidor. O evento fica guardado e será tentado de novo. Se continuar, avise o suporte da plataforma.",
		"The fault is on the platform's side, not on your server. The event is kept, and will be tried again. If it goes on, tell the platform's support.",
	}
)
