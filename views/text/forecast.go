package text

import (
	"context"
	"strings"

	"github.com/arauto-webhooks/arauto/store/model"
)

// Every sentence about what will happen to a delivery is in this file, and is chosen by a model.Forecast.

// nextSteps words each step for one delivery: in a row, and as a sentence. A sentence may take the time.
var nextSteps = map[model.NextStep]struct{ short, sentence Phrase }{
	model.AttemptIsDue: {
		Phrase{"vai tentar de novo", "will try again"},
		Phrase{"A próxima tentativa automática é %s.", "The next automatic attempt is %s."},
	},
	model.WaitsForResume: {
		Phrase{"retida: sai ao retomar", "held: goes on resuming"},
		Phrase{"O destino está pausado, então esta entrega espera sem gastar tentativas.", "The destination is paused, so this delivery waits without spending attempts."},
	},
	model.WaitsForRelease: {
		Phrase{"retida pela plataforma", "held by the platform"},
		Phrase{"Esta entrega espera a plataforma liberar o envio, sem gastar tentativas.", "This delivery waits for the platform to release sending, without spending attempts."},
	},
	model.WaitsForEarlier: {
		Phrase{"espera a anterior", "waits for an earlier one"},
		Phrase{"Esta entrega espera uma anterior do mesmo objeto, sem gastar tentativas.", "This delivery waits for an earlier one of the same object, without spending attempts."},
	},
	model.CatchUpIsDue: {
		Phrase{"será reenviada sozinha", "will be resent by itself"},
		Phrase{"O destino voltou, e o Arauto vai reenviar esta entrega sozinho.", "The destination is back, and Arauto will resend this delivery by itself."},
	},
	model.CatchUpAfterProbe: {
		Phrase{"sai quando o destino voltar", "goes once the destination is back"},
		Phrase{"O Arauto reenvia esta entrega sozinho quando o destino voltar, e confere isso de novo %s.", "Arauto resends this delivery by itself once the destination is back, and checks that again %s."},
	},
	model.CatchUpAfterTest: {
		Phrase{"sai depois de um teste", "goes after a test"},
		Phrase{"O Arauto parou de tentar. Depois de corrigir, envie um teste: se der certo, esta entrega é reenviada.", "Arauto has stopped trying. Once it is fixed, send a test: if that works, this delivery is resent."},
	},
	model.Expires: {
		Phrase{"expira antes da próxima tentativa", "expires before its next attempt"},
		Phrase{"Esta mensagem completa 24 horas %s, antes da próxima tentativa. Depois disso, só sai se você clicar em Reenviar.", "This message turns 24 hours old %s, before its next attempt. After that, it goes only if you click Resend."},
	},
	model.NeedsResend: {
		sentence: Phrase{"Esta entrega só sai de novo se você clicar em Reenviar.", "This delivery goes again only if you click Resend."},
	},
}

var sending = Phrase{"na fila de envio", "in line to be sent"}

// Forecast says in a sentence what will happen to a delivery, or returns "" if nothing will.
func Forecast(ctx context.Context, f model.Forecast) string {
	if f.At.IsSet() {
		return nextSteps[f.Step].sentence.In(ctx, TimeUntil(ctx, f.At))
	}
	return nextSteps[f.Step].sentence.In(ctx)
}

// ShortForecast says the same in a few words and with no time, or returns "" if nothing happens without a click.
func ShortForecast(ctx context.Context, d model.Delivery) string {
	step := d.Forecast().Step
	if step == model.AttemptIsDue && d.AttemptCount == 0 {
		return sending.In(ctx)
	}
	return nextSteps[step].short.In(ctx)
}

var heldResends = map[model.NextStep]Phrase{
	model.WaitsForResume:  {"O reenvio fica retido até você retomar o destino.", "The resend is held until you resume the destination."},
	model.WaitsForRelease: {"O reenvio fica retido até a plataforma liberar o envio.", "The resend is held until the platform releases sending."},
}

// ResendIsHeld says what a resend to a held destination waits for.
func ResendIsHeld(d model.Destination) Phrase { return heldResends[d.HeldForecast().Step] }

// What will happen to all that a destination lacks.
var (
	HeldCount       = Plural{Phrase{"1 entrega retida.", "1 delivery is held."}, Phrase{"%d entregas retidas.", "%d deliveries are held."}}
	retryingCount   = Plural{Phrase{"1 entrega aguarda nova tentativa automática.", "1 delivery is waiting for an automatic retry."}, Phrase{"%d entregas aguardam nova tentativa automática.", "%d deliveries are waiting for an automatic retry."}}
	blockedCount    = Plural{Phrase{"1 entrega espera uma anterior do mesmo objeto.", "1 delivery is waiting for an earlier one of the same object."}, Phrase{"%d entregas esperam uma anterior do mesmo objeto.", "%d deliveries are waiting for an earlier one of the same object."}}
	NeedResendCount = Plural{Phrase{"1 entrega não chegou e só sai com um reenvio.", "1 delivery has not arrived and needs a resend."}, Phrase{"%d entregas não chegaram e só saem com um reenvio.", "%d deliveries have not arrived and need a resend."}}

	toCatchUpCounts = map[model.NextStep]Plural{
		model.CatchUpIsDue: {
			Phrase{"O destino voltou, e 1 entrega será reenviada sozinha.", "The destination is back, and 1 delivery will be resent by itself."},
			Phrase{"O destino voltou, e %d entregas serão reenviadas sozinhas.", "The destination is back, and %d deliveries will be resent by themselves."},
		},
		model.CatchUpAfterProbe: {
			Phrase{"1 entrega será reenviada sozinha quando o destino voltar.", "1 delivery will be resent by itself once the destination is back."},
			Phrase{"%d entregas serão reenviadas sozinhas quando o destino voltar.", "%d deliveries will be resent by themselves once the destination is back."},
		},
		model.CatchUpAfterTest: {
			Phrase{"1 entrega espera um teste que dê certo para ser reenviada.", "1 delivery waits for a successful test to be resent."},
			Phrase{"%d entregas esperam um teste que dê certo para serem reenviadas.", "%d deliveries wait for a successful test to be resent."},
		},
		model.WaitsForResume: {
			Phrase{"1 entrega que falhou espera o destino ser retomado e voltar a funcionar.", "1 failed delivery waits for the destination to be resumed and to work again."},
			Phrase{"%d entregas que falharam esperam o destino ser retomado e voltar a funcionar.", "%d failed deliveries wait for the destination to be resumed and to work again."},
		},
		model.WaitsForRelease: {
			Phrase{"1 entrega que falhou espera o envio ser liberado e o destino voltar a funcionar.", "1 failed delivery waits for sending to be released and the destination to work again."},
			Phrase{"%d entregas que falharam esperam o envio ser liberado e o destino voltar a funcionar.", "%d failed deliveries wait for sending to be released and the destination to work again."},
		},
	}

	probesOrTest   = Phrase{"O Arauto confere de novo %s. Se já corrigiu, envie um teste para não esperar.", "Arauto checks again %s. If it is fixed, send a test to save the wait."}
	needsTest      = Phrase{"Depois de corrigir, envie um teste: o Arauto não vai conferir sozinho se o destino voltou.", "Once it is fixed, send a test: Arauto will not check by itself whether the destination is back."}
	fixThenResend  = Phrase{"Depois de corrigir, envie um teste e clique em Reenviar todas.", "Once it is fixed, send a test and click Resend all."}
	triesAfterEdit = Phrase{"O Arauto vai conferir sozinho se agora funciona, e o resultado aparece aqui.", "Arauto will check by itself whether it works now, and the result appears here."}
	SavingProbes   = Phrase{"Ao salvar um novo endereço ou senha, o Arauto tenta uma entrega na hora. Se der certo, envia as outras que falharam.", "When you save a new address or password, Arauto tries one delivery at once. If that works, it sends the others that failed."}
)

// Outlook says which of a destination's undelivered events will go by themselves and which need a click, or returns ""
// if it lacks none. It leaves out those that are held.
func Outlook(ctx context.Context, d model.Destination, o model.Outlook) string {
	sentences := outlookCounts(ctx, d, o)
	switch {
	case o.CatchUp.Step == model.CatchUpAfterProbe:
		sentences = append(sentences, probesOrTest.In(ctx, TimeUntil(ctx, o.CatchUp.At)))
	case o.CatchUp.Step == model.CatchUpAfterTest:
		sentences = append(sentences, needsTest.In(ctx))
	case len(sentences) > 0 && d.Health.FailingSince.IsSet() && !d.IsHeld():
		sentences = append(sentences, fixThenResend.In(ctx))
	}
	return strings.Join(sentences, " ")
}

// OutlookAfterEdit is Outlook for an edit that Arauto tries by itself, so it asks for nothing.
func OutlookAfterEdit(ctx context.Context, d model.Destination, o model.Outlook) string {
	return strings.Join(append([]string{triesAfterEdit.In(ctx)}, outlookCounts(ctx, d, o)...), " ")
}

func outlookCounts(ctx context.Context, d model.Destination, o model.Outlook) (sentences []string) {
	if o.Retrying > 0 && !d.IsHeld() {
		sentences = append(sentences, retryingCount.Capped(ctx, o.Retrying))
	}
	if o.Blocked > 0 && !d.IsHeld() {
		sentences = append(sentences, blockedCount.Capped(ctx, o.Blocked))
	}
	if o.ToCatchUp > 0 {
		sentences = append(sentences, toCatchUpCounts[o.CatchUp.Step].In(ctx, o.ToCatchUp))
	}
	if o.NeedResend > 0 {
		sentences = append(sentences, NeedResendCount.In(ctx, o.NeedResend))
	}
	if d.WritesToPeople() && o.Retrying+o.Blocked+o.ToCatchUp > 0 {
		sentences = append(sentences, MessagesExpire.In(ctx))
	}
	return sentences
}
