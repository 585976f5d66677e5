package text

// What a customer reads of the platform's holds, recalls and resends.
var (
	YouAreSuspended      = Phrase{"A plataforma suspendeu este espaço de trabalho.", "The platform has suspended this workspace."}
	WhileSuspended       = Phrase{"Os eventos ficam guardados e saem quando a suspensão terminar. Até lá, você pode consultar tudo, pausar e remover acessos, mas não alterar o resto. Para saber o motivo, fale com a plataforma.", "Events are kept, and go once the suspension ends. Until then you can read everything, pause and remove access, but not change the rest. To learn why, ask the platform."}
	PlatformHolds        = Phrase{"A plataforma reteve todo o envio por enquanto.", "The platform is holding all sending for now."}
	NothingToDoWhileHeld = Phrase{"Os eventos ficam guardados e saem sozinhos quando ela liberar. Você não precisa fazer nada.", "Events are kept, and go by themselves once it releases them. You need do nothing."}
	TestWhileHeld        = Phrase{"O teste fica retido até a plataforma liberar o envio.", "The test is held until the platform releases sending."}
	OutageMayExplain     = Phrase{"A plataforma teve uma falha de rede, que pode ser a causa.", "The platform has had a network failure, which may be the cause."}
	PlatformResends      = Phrase{"A plataforma está reenviando o que falhou.", "The platform is resending what failed."}

	Recalled         = Phrase{"Recolhido", "Recalled"}
	EventWasRecalled = Phrase{"A plataforma recolheu este evento, e ele não será mais enviado.", "The platform has recalled this event, and it will not be sent any more."}
	RecalledAdvice   = Phrase{"Se ele já chegou a algum sistema seu, confira lá se os dados estão certos.", "If it has already reached a system of yours, check there that the data is right."}
	LeftOutRecalled  = Plural{Phrase{"1 entrega fica de fora, porque a plataforma recolheu o evento.", "1 delivery is left out, as the platform has recalled its event."}, Phrase{"%d entregas ficam de fora, porque a plataforma recolheu os eventos.", "%d deliveries are left out, as the platform has recalled their events."}}
)
