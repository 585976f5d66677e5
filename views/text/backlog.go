package text

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/model"
)

// Why deliveries wait.
var (
	backlogCount             = Plural{Phrase{"1 entrega na fila.", "1 delivery is in the queue."}, Phrase{"%d entregas na fila.", "%d deliveries are in the queue."}}
	BacklogTakes             = Phrase{"Neste ritmo, leva cerca de %s.", "At this pace it will take about %s."}
	WaitingLosesNothing      = Phrase{"Esperar não gasta tentativas.", "Waiting spends no attempt."}
	WaitsForRateLimit        = Phrase{"O motivo é o limite deste destino, de %v por segundo, que fica em Editar → Opções avançadas.", "The reason is this destination's limit of %v a second, which is under Edit → Advanced settings."}
	WaitsForConcurrencyLimit = Phrase{"O motivo é o limite de envios simultâneos deste destino (%d), que fica em Editar → Opções avançadas.", "The reason is this destination's limit on requests at once (%d), which is under Edit → Advanced settings."}
	WaitsForSlowResponses    = Phrase{"O servidor demora a responder, e os envios simultâneos vão até %d. Peça que ele responda logo e processe depois ou, se ele aguenta mais, aumente esse número em Editar → Opções avançadas.", "The server is slow to answer, and requests at once go up to %d. Ask that it answer first and work afterwards or, if it can take more, raise that number under Edit → Advanced settings."}
	WaitsForRefusals         = Phrase{"O servidor recusou envios por excesso de carga. O Arauto diminuiu o ritmo e acelera sozinho quando der.", "The server refused requests because it had too many. Arauto has slowed down, and speeds up by itself when it can."}
	WaitsForRetryAfter       = Phrase{"O servidor recusou envios e pediu uma pausa. Eles recomeçam sozinhos em %s.", "The server refused requests and asked for a pause. They start again by themselves in %s."}
	WaitsForArauto           = Phrase{"Há muito a enviar de uma vez, e o Arauto está no ritmo máximo.", "There is much to send at once, and Arauto is going as fast as it can."}
)

// BacklogSize describes the count of a model.Backlog.
func BacklogSize(ctx context.Context, count int) string {
	if count >= model.BacklogCap {
		return AtLeast.In(ctx, backlogCount.In(ctx, count))
	}
	return backlogCount.In(ctx, count)
}
