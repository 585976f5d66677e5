package demo

import (
	"context"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store/model"
)

const operatorEmail = "operacao@plataforma.example"

// stepsBetweenChanges keeps the other shops small, so that the demo starts quickly.
const stepsBetweenChanges = 18

// platform is what the console shows: an operator, and the sample shop's neighbours.
type platform struct {
	operator model.Member
	shops    []*shop
	steps    int
}

func createPlatform(
	ctx context.Context, accounts *account.Service, service *delivery.Service, r *receivers, password string,
) (platform, error) {
	operator := account.NewMember{Workspace: model.PlatformExternalID, Email: operatorEmail, Password: password}
	admission, err := accounts.AddMember(ctx, model.CommandLine(), operator)
	if err != nil {
		return platform{}, err
	}
	p := platform{operator: admission.Member}
	subscribe := func(actor model.Actor, name, path string) error {
		_, err := service.CreateDestination(ctx, actor,
			option.URL.To(r.baseURL+path), option.Description.To(name), option.EventTypes.To([]string{"*"}))
		return err
	}
	if err := subscribe(admission.Actor(), "Fila do suporte", helpDeskPath); err != nil {
		return platform{}, err
	}
	for _, customer := range []struct{ name, externalID, destination, path string }{
		{"Ateliê da Aquarela", "shop_107", "Emissor de notas", invoicesPath},
		{"Escola de Violão", "shop_212", "Área de alunos", membersPath},
		{"Horta em Casa", "shop_348", "Planilha de vendas", membersPath},
	} {
		fields := account.WorkspaceFields{Name: &customer.name, ExternalID: &customer.externalID}
		w, _, err := accounts.CreateWorkspace(ctx, model.Platform(), fields)
		if err != nil {
			return platform{}, err
		}
		if err := subscribe(model.Platform().In(w), customer.destination, customer.path); err != nil {
			return platform{}, err
		}
		p.shops = append(p.shops, newShop(model.Platform().In(w)))
	}
	return p, nil
}

// simulateStep advances the other shops by one step of the simulated history.
func (p *platform) simulateStep(ctx context.Context, service *delivery.Service) error {
	p.steps++
	if p.steps%stepsBetweenChanges != 0 {
		return nil
	}
	for _, s := range p.shops {
		if err := s.makeChange(ctx, service); err != nil {
			return err
		}
	}
	return nil
}
