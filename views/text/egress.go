package text

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/store/model"
)

// advicePlatformsFault is for any failure of the egress proxy. Which one it was concerns the operator, whose log has it.
var advicePlatformsFault = advice{
	short: Phrase{"Falha da plataforma", "Platform's fault"},
	cause: Phrase{"O envio não saiu da plataforma.", "The request did not leave the platform."},
	step: Phrase{
		"A falha é da plataforma, e não do seu servidor. O evento fica guardado e será tentado de novo. Se continuar, avise o suporte da plataforma.",
		"The fault is on the platform's side, not on your server. The event is kept, and will be tried again. If it goes on, tell the platform's support.",
	},
	action: LeaveToPlatform,
}

// Wording about the source addresses of requests.
var (
	GuideAddresses     = Phrase{"Endereços para o seu firewall", "Addresses for your firewall"}
	GuideAddressesText = Phrase{
		"Os envios saem destes endereços IP. Se o seu servidor só aceita endereços conhecidos, libere todos eles. Confira a assinatura mesmo assim, pois os envios de outros clientes saem dos mesmos endereços.",
		"Requests come from these IP addresses. If your server takes only known addresses, allow all of them. Verify the signature all the same, as other customers' requests come from the same addresses.",
	}
	SourceAddresses    = Phrase{"IPs de origem", "Source IPs"}
	stepAllowAddresses = Phrase{
		"Se houver bloqueio por IP, os endereços a liberar são: %s.",
		"If there is a rule on IP addresses, these are the ones to allow: %s.",
	}
	reportSource = Phrase{"IPs de origem: %s", "Source IPs: %s"}
)

// A firewall that filters by source IP may be behind any of these.
var (
	failuresOfFirewalls = []model.Failure{
		model.ConnectionRefused, model.Unreachable, model.ConnectionClosed,
		model.ConnectTimeout, model.HandshakeTimeout, model.ResponseTimeout,
	}
	adviceOfFirewalls = []advice{
		adviceHostsFirewall, adviceServersOwnDenial, adviceUnexplainedDenial, adviceCloudFront, adviceGatewayDenial,
		statusAdvice[http.StatusNotAcceptable],
	}
)

func mayBeAFirewall(a model.Attempt) bool {
	if !a.HasResponse() {
		return slices.Contains(failuresOfFirewalls, a.Failure)
	}
	return respondingFirewall(a) != "" || slices.Contains(adviceOfFirewalls, adviceForResponse(a))
}

// egressAddresses returns the source addresses as a comma-separated list, or "" if none is configured.
func egressAddresses(ctx context.Context) string {
	return strings.Join(locale(ctx).EgressAddresses, ", ")
}
