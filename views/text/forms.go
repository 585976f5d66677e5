package text

// A form that did not act, or did not act again.
var (
	AlreadyDone          = Phrase{"A página estava desatualizada. Isso já tinha sido feito, e não foi repetido.", "The page was out of date. That was already done, and has not been repeated."}
	NotConfirmed         = Phrase{"Não foi possível confirmar se isso foi feito. Confira antes de fazer de novo.", "It could not be confirmed whether that was done. Check before you do it again."}
	NoResponse           = Phrase{"Sem resposta do servidor: a ação não foi confirmada. Tente de novo; ela não será feita duas vezes.", "The server is not answering, so your action was not confirmed. Try again; it will not be done twice."}
	FormUnreadable       = Phrase{"Nada foi feito: o formulário chegou danificado. Abra a página de novo.", "Nothing was done: the form arrived damaged. Open its page again."}
	FormTooOld           = Phrase{"Nada foi feito agora: a página estava aberta há muito tempo. Confira e envie de novo.", "Nothing was done just now: the page had been open for too long. Check it and send it again."}
	FormOfOtherWorkspace = Phrase{"Nada foi feito: a página era de outro espaço de trabalho, e este navegador agora está em %s. Entre de novo no outro para continuar de onde parou.", "Nothing was done: the page belonged to another workspace, and this browser is now in %s. Enter the other one again to go on where you were."}
	SignInEnded          = Phrase{"Sua sessão terminou e nada foi feito. Entre de novo para continuar.", "Your sign-in has ended, and nothing was done. Sign in again to go on."}
	SignInEndedDraftKept = Phrase{"Sua sessão terminou e nada foi salvo. Entre de novo nos próximos minutos para recuperar o que você digitou.", "Your sign-in has ended, and nothing was saved. Sign in again within a few minutes to get back what you typed."}
	DraftRestored        = Phrase{"O que você digitou está de volta. Ainda não foi salvo.", "What you typed is back. It has not been saved yet."}
)

// A form that is out of date.
var (
	ChangedMeanwhile   = Phrase{"Ainda não foi salvo: houve alterações depois que você abriu esta página. O que vale agora:", "Not saved yet: changes were made after you opened this page. What is in force now:"}
	HiddenValueChanged = Phrase{"%s (um valor oculto mudou)", "%s (a hidden value has changed)"}
	MergedBelow        = Phrase{"Abaixo está o que você digitou, com os valores novos naquilo em que você não mexeu. Confira e salve de novo.", "Below is what you typed, with the newer values in whatever you left alone. Check it and save again."}
	ValueOn            = Phrase{"ligado", "on"}
	ValueOff           = Phrase{"desligado", "off"}
	ValueBlank         = Phrase{"em branco", "blank"}
	ValueRemoved       = Phrase{"removido", "removed"}
	MoreFields         = Phrase{"Outros campos", "Other fields"}

	DeletedMeanwhile       = Phrase{"Não foi salvo: isto foi excluído depois que você abriu esta página. O que você digitou continua abaixo, para copiar.", "Not saved: this was deleted after you opened this page. What you typed is still below, for you to copy."}
	ObjectChangedMeanwhile = Phrase{"Ainda não foi excluído: o objeto mudou depois que você abriu esta página. Veja como ele está agora.", "Not deleted yet: the object changed after you opened this page. See how it stands now."}
	ResumedMeanwhile       = Phrase{"O destino já tinha sido retomado, então nada foi ignorado agora.", "The destination had already been resumed, so nothing was skipped just now."}

	MoreAreWaiting       = Phrase{"Nada foi feito ainda: chegaram mais entregas depois que você abriu esta página. Confira o novo total e confirme de novo.", "Nothing has been done yet: more deliveries arrived after you opened this page. Check the new total and confirm again."}
	SkipLateArrivals     = Phrase{"Ignorar também as que chegarem até eu confirmar", "Also skip those that arrive before I confirm"}
	SkipLateArrivalsHint = Phrase{"Marque se os eventos não param de chegar.", "Tick this if events keep coming."}
)

// A secret that is not the one that was shown.
var (
	OtherSecretPrepared = Phrase{"Nada foi feito: outro segredo foi preparado depois que você abriu a página. Confira o que está preparado agora.", "Nothing was done: another secret was prepared after you opened the page. Check the one that is prepared now."}
	PreparedSecretGone  = Phrase{"Nada foi feito: o segredo preparado já foi ativado ou descartado.", "Nothing was done: the prepared secret has already been activated or discarded."}
	RotatedMeanwhile    = Phrase{"Nada foi feito: o segredo já foi trocado depois que você abriu a página.", "Nothing was done: the secret was already rotated after you opened the page."}
	RotateDropsPrepared = Phrase{"Há um próximo segredo preparado, e ele será descartado: a troca cria outro. Se o servidor já tem o preparado, prefira ativá-lo.", "A next secret is prepared, and it will be discarded: rotating makes another. If the server already has the prepared one, activate it instead."}
	SecretToActivate    = Phrase{"O segredo que será ativado:", "The secret that will be activated:"}
)

// Saved headers, when the address moves to another host.
var (
	HeadersQuestion = Phrase{"Há cabeçalhos salvos, com valores ocultos: %s.", "There are saved headers, with hidden values: %s."}
	SendHeaders     = Phrase{"Enviar esses cabeçalhos ao novo servidor", "Send these headers to the new server"}
	SendHeadersHint = Phrase{"Eles podem conter senhas ou chaves, então confira o endereço.", "They may hold passwords or keys, so check the address."}
	DropHeaders     = Phrase{"Remover esses cabeçalhos", "Remove these headers"}
	DropHeadersHint = Phrase{"Os valores são apagados. Dá para digitar outros depois.", "Their values are erased. You can type others later."}
)
