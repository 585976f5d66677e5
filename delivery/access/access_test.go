package access_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestMain(m *testing.M) { storetest.Main(m) }

// withoutPermission are the operations by which someone becomes an actor or stops being one, and the health check.
// CatalogOf only picks the catalog that another operation or a page is to use.
var withoutPermission = []string{
	"SignIn", "SignOut", "Visitor", "KeyByToken", "ActIn",
	"CheckLink", "VisitorOfLink", "SignInByLink", "SetUp", "RequestReset", "ResetPassword",
	"ConfirmCode", "CheckInvitation", "JoinWithPassword",
	"CheckHealth", "CatalogOf",
}

// permitted calls every other operation as the actor, with zero values for all else,
// and returns those that did not refuse.
func permitted(r *deliverytest.Rig, actor model.Actor) (names []string) {
	for _, service := range []any{r.Service, r.Accounts} {
		for method, operation := range reflect.ValueOf(service).Methods() {
			if slices.Contains(withoutPermission, method.Name) {
				continue
			}
			results := operation.Call(arguments(r, method.Name, operation.Type(), actor))
			err, _ := results[len(results)-1].Interface().(error)
			refusal, _ := errors.AsType[*problem.Problem](err)
			if refusal == nil || refusal.Rule.Kind != problem.Forbidden {
				names = append(names, method.Name)
			}
		}
	}
	slices.Sort(names)
	return names
}

// freeSlot is a delivery.Slot that never has to be waited for.
type freeSlot struct{}

func (freeSlot) AcquireSlot() error { return nil }
func (freeSlot) ReleaseSlot()       {}

func arguments(r *deliverytest.Rig, name string, signature reflect.Type, actor model.Actor) (args []reflect.Value) {
	takesActor := false
	for parameter := range signature.Ins() {
		switch parameter {
		case reflect.TypeFor[context.Context]():
			args = append(args, reflect.ValueOf(r.T.Context()))
		case reflect.TypeFor[model.Actor]():
			args = append(args, reflect.ValueOf(actor))
			takesActor = true
		case reflect.TypeFor[model.Page]():
			args = append(args, reflect.ValueOf(model.Page{Limit: 1}))
		case reflect.TypeFor[delivery.Slot]():
			args = append(args, reflect.ValueOf(freeSlot{}))
		default:
			args = append(args, reflect.Zero(parameter))
		}
	}
	if !takesActor {
		r.T.Fatalf("%s takes no actor", name)
	}
	if signature.IsVariadic() {
		return args[:len(args)-1]
	}
	return args
}

// A route's own check hides an operation that forgets to ask, so the operations are called here without one.
func TestEveryOperationAsksTheTable(t *testing.T) {
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	reading := []string{
		"Event", "Events", "EventsOfAny", "Feed", "KindsOfObjectID", "LatestEvents", "Object",
		"ObjectEvenIfDeleted", "Objects", "ObjectsByID", "SummarizedEvents",
	}
	publishing := []string{"Publish", "PublishBatch", "WriteObject", "WriteShownObject"}
	for name, c := range map[string]struct {
		actor model.Actor
		want  []string
	}{
		"an anonymous client":       {model.Actor{}, nil},
		"a key of an unknown scope": {model.Key{Scope: "admin"}.Actor(), nil},
		"a read key":                {model.Key{Scope: model.ScopeRead}.Actor(), reading},
		"a publish key": {
			model.Key{Scope: model.ScopePublish}.Actor(),
			slices.Sorted(slices.Values(slices.Concat(reading, publishing))),
		},
		"the command line": {model.CommandLine(), []string{
			"AddMember", "CancelMassRecovery", "ChangeRole", "CountMassRecovery", "CountRecall", "CreateKey",
			"CreateWorkspace", "EditWorkspace", "FindWorkspace", "Invite", "KeepsPassword", "Key", "Keys",
			"KnownSecrets", "MemberByEmail", "MemberLink", "RemoveMember", "RequireTwoFactor", "ResetTwoFactor",
			"RevokeKey", "SetBrakes", "SetPassword", "SetSendingHeld", "SetupLink", "StartMassRecovery", "StartRecall",
			"Team", "UndoRecall", "WithdrawInvitation", "WorkspaceByID", "Workspaces",
		}},
		// AcceptInvitation is missing only because it refuses the empty token as forbidden.
		"a person without a role here": {model.Member{}.Actor(), []string{
			"ChangePassword", "ChooseAlerts", "DeleteAccount", "DisableTwoFactor", "EnableTwoFactor", "EndOtherSignIns",
			"GuessLanguage", "Leave", "RecoveryCodesLeft", "RenewRecoveryCodes", "SetLanguage", "SignIns",
		}},
	} {
		deliverytest.Equal(t, "what "+name+" may do", permitted(r, c.actor.In(r.Workspace)), c.want)
	}
}

func TestAnOperationRefusesARowOfAnotherWorkspace(t *testing.T) {
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	_, d := r.Receiving(deliverytest.RespondWith(200))
	e := r.Deliver()
	_, neighbour := r.NewWorkspace("Outra")
	checked := 0
	for method, operation := range reflect.ValueOf(r.Service).Methods() {
		if slices.Contains(withoutPermission, method.Name) {
			continue
		}
		args := arguments(r, method.Name, operation.Type(), neighbour)
		takesRow := false
		for i, arg := range args {
			for _, row := range []any{d, e} {
				if arg.Type() == reflect.TypeOf(row) {
					args[i] = reflect.ValueOf(row)
					takesRow = true
				}
			}
		}
		if takesRow {
			results := operation.Call(args)
			err, _ := results[len(results)-1].Interface().(error)
			deliverytest.ErrorIs(t, method.Name, err, model.ErrNotFound)
			checked++
		}
	}
	if checked == 0 {
		t.Error("no operation takes a row")
	}
}

func TestNobodyCanSignTheEventOfAnotherWorkspace(t *testing.T) {
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	foreign := r.Publish("order.created")
	r.Workspace, r.Owner = r.NewWorkspace("Outra")
	_, own := r.Receiving(deliverytest.RespondWith(200))
	_, err := r.Service.SignNow(t.Context(), r.Owner, own, foreign, nil)
	deliverytest.ErrorIs(t, "signing", err, model.ErrNotFound)
}

func TestARefusalSpeaksToItsKindOfActor(t *testing.T) {
	portal := model.Visitor{Workspace: model.Workspace{Seq: 1}}.Actor()
	readKey := model.Key{Scope: model.ScopeRead}.Actor()
	deliverytest.ErrorIs(t, "a portal visitor", access.Check(portal, access.Publish), problem.PortalLimited)
	deliverytest.ErrorIs(t, "a narrow key", access.Check(readKey, access.Publish), problem.WrongScope)
	deliverytest.ErrorIs(t, "any key", access.Check(readKey, access.ManageWorkspaces), problem.PlatformOnly)
	deliverytest.ErrorIs(t, "an owner", access.Check(model.Member{Role: model.RoleOwner}.Actor(), access.WatchInstallation), problem.OperatorsOnly)
	deliverytest.ErrorIs(t, "support", access.Check(model.Member{Role: model.RoleSupport}.Actor(), access.Erase), problem.BeyondRole)
	deliverytest.ErrorIs(t, "an anonymous client", access.Check(model.Actor{}, access.ReadEvents), problem.NotAllowed)
	deliverytest.Equal(t, "a portal visitor's keys", access.KeyScopes(portal), []model.Scope{model.ScopeRead})
}
