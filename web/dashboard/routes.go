package dashboard

import (
	"slices"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

type handler func(*pageContext) error

// route is a path with its handler for GET, for POST, or both. A page that only leads up to an action needs that
// action's permission, although it changes nothing itself.
type route struct {
	path      string
	needs     access.Permission
	get, post handler
}

// public marks a route that needs no sign-in.
const public access.Permission = "none"

func (d *Dashboard) routes() []route {
	return slices.Concat(
		d.publicRoutes(), d.accountRoutes(), d.workspaceRoutes(),
		d.destinationRoutes(), d.historyRoutes(), d.consoleRoutes(),
	)
}

func (d *Dashboard) publicRoutes() []route {
	link := func(purpose model.LinkPurpose) string { return account.LinkPaths[purpose] + ":token" }
	return []route{
		{"/", public, d.start, nil},
		{views.SignInPath, public, d.signInForm, d.signIn},
		{views.CodePath, public, d.codeForm, d.confirmCode},
		{signOutPath, public, nil, d.signOut},
		{views.LanguagePath, public, nil, d.switchLanguage},
		{views.ForgotPath, public, d.forgotForm, d.forgot},
		{link(model.SetupLink), public, d.setupForm, d.setup},
		{link(model.SignInLink), public, d.enterForm, d.enter},
		{link(model.ResetLink), public, d.resetForm, d.reset},
		{account.InvitationPath + ":token", public, d.invitationForm, d.submitInvitation},
	}
}

func (d *Dashboard) accountRoutes() []route {
	return []route{
		{views.AccountPath, access.OpenAccount, d.account, d.saveAccount},
		// A rejected password leaves the browser at this URL, so a reload must find the page here.
		{views.AccountPath + "/password", access.OpenAccount, d.account, nil},
		{views.AccountPath + "/password", access.ManageOwnAccount, nil, d.changePassword},
		{views.AlertsPath, access.OpenAccount, d.alerts, d.saveAlerts},
		{views.EndSignInsPath, access.ManageOwnAccount, nil, d.endOtherSignIns},
		{views.TwoFactorPath, access.ManageOwnAccount, d.twoFactorForm, d.enableTwoFactor},
		{views.DisableTwoFactorPath, access.ManageOwnAccount, d.disableTwoFactorForm, d.disableTwoFactor},
		{views.RecoveryCodesPath, access.ManageOwnAccount, d.recoveryCodesForm, d.renewRecoveryCodes},
		{views.LeavePath, access.ManageOwnAccount, d.confirmLeave, d.leave},
		{views.DeleteAccountPath, access.ManageOwnAccount, d.deleteAccountForm, d.deleteAccount},
	}
}

func (d *Dashboard) workspaceRoutes() []route {
	member := views.MemberPath(":id")
	return []route{
		{views.WorkspacePath, access.ChangePreferences, d.workspaceSettings, d.saveWorkspace},
		{views.AuditPath, access.ReadAuditLog, d.auditLog, nil},

		{views.TeamPath, access.ManagePeople, d.team, nil},
		{views.TeamPath, access.AdmitPeople, nil, d.invite},
		{views.TeamInvitationPath(":id") + "/withdraw", access.ManagePeople, nil, d.withdrawInvitation},
		{member + "/role", access.AdmitPeople, d.roleForm, d.changeRole},
		{member + "/remove", access.ManagePeople, d.confirmRemove, d.removeMember},
		{views.TwoFactorRulePath, access.AdmitPeople, nil, d.setTwoFactorRule},

		{views.KeysPath, access.ManageReadKeys, d.keys, nil},
		{views.KeysPath, access.MakeKeys, nil, d.createKey},
		{views.KeysPath + "/:id/revoke", access.ManageReadKeys, d.confirmRevoke, d.revokeKey},
	}
}

func (d *Dashboard) destinationRoutes() []route {
	path := views.DestinationPath(":id")
	rotate := d.changeSecret(delivery.Rotate, text.SecretRotated)
	activate := d.changeSecret(delivery.Activate, text.SecretActivated)
	discard := d.changeSecret(delivery.Discard, text.SecretDiscarded)
	return []route{
		{"/settings", access.ReadDeliveries, d.home, nil},
		{views.HomePath, access.ReadDeliveries, d.destinations, nil},
		{views.DestinationsPath, access.ReadDeliveries, d.home, nil},
		{path, access.ReadDeliveries, d.destination, nil},
		{path + "/activity", access.ReadDeliveries, d.activity, nil},

		{views.DestinationsPath + "/new", access.ManageDestinations, d.newDestinationForm, d.createDestination},
		{path + "/edit", access.ManageDestinations, d.editDestinationForm, d.editDestination},
		{path + "/test", access.ManageDestinations, d.testForm, d.sendTest},
		{path + "/pause", access.PauseDestinations, nil, d.pause},
		{path + "/resume", access.ManageDestinations, d.resumeForm, d.resume},
		{path + "/delete", access.ManageDestinations, d.confirmDelete, d.deleteDestination},

		{path + "/secret", access.ReadSecrets, d.secret, nil},
		{path + "/rotate", access.RotateSecrets, d.confirmRotate, rotate},
		{path + "/prepare-secret", access.RotateSecrets, d.secret, d.prepareSecret},
		{path + "/activate-secret", access.RotateSecrets, d.confirmActivate, activate},
		{path + "/discard-secret", access.RotateSecrets, nil, discard},

		{path + "/recover", access.Resend, d.recoverForm, d.startRecovery},
		{path + "/resend-challenged", access.Resend, nil, d.resendChallenged},
		{path + "/recoveries/:recovery/cancel", access.Resend, nil, d.cancelRecovery},

		{views.GuidePath, access.ReadDeliveries, d.guide, nil},
	}
}

func (d *Dashboard) historyRoutes() []route {
	delivery := views.DeliveryPath(":id")
	event := views.EventPath(":id")
	object := views.ObjectsPath + "/:kind/:id"
	return []route{
		{views.DeliveriesPath, access.ReadDeliveries, d.deliveries, nil},
		{views.DeliveriesPath, access.Resend, nil, d.resendSelected},
		{views.ResendMatchingPath, access.Resend, d.confirmResendMatching, d.resendMatching},
		{views.ExportPath, access.Export, d.exportDeliveries, nil},
		{delivery, access.ReadDeliveries, d.delivery, nil},
		{delivery + "/resend", access.Resend, d.confirmResend, d.resend},
		{delivery + "/skip", access.Resend, nil, d.skip},
		{delivery + "/curl", access.ReadSecrets, d.curl, nil},

		{views.EventsPath, access.ReadEvents, d.events, nil},
		{event, access.ReadDeliveries, d.event, nil},
		{event + "/send", access.Resend, d.confirmSend, d.sendEvent},
		{views.SearchPath, access.ReadDeliveries, d.search, nil},

		{views.ObjectsPath, access.ReadEvents, d.objects, nil},
		{object, access.ReadEvents, d.object, nil},
		{views.ObjectsPath + "/new", access.Publish, d.newObjectForm, d.createObject},
		{object + "/edit", access.Publish, d.editObjectForm, d.editObject},
		{object + "/delete", access.Publish, d.confirmDeleteObject, d.deleteObject},
		{object + "/erase", access.Erase, d.confirmErase, d.erase},
	}
}

func (d *Dashboard) consoleRoutes() []route {
	customer := views.CustomersPath + "/:id"
	recall := views.RecallPath(":id")
	recovery := views.MassRecoveryPath(":id")
	return []route{
		{views.ConsolePath, access.WatchInstallation, d.console, nil},
		{views.CustomersPath, access.WatchInstallation, d.customers, nil},
		{views.UsagePath, access.WatchInstallation, d.usage, nil},
		{customer, access.WatchInstallation, d.showCustomer(views.Customer), nil},
		{customer + "/enter", access.EnterWorkspaces, nil, d.enterWorkspace},
		{customer + "/suspend", access.HandleEmergencies, d.showCustomer(views.ConfirmSuspend), d.suspend},
		{
			customer + "/end-suspension", access.HandleEmergencies,
			d.showCustomer(views.ConfirmEndSuspension), d.endSuspension,
		},
		{customer + "/limit", access.HandleEmergencies, d.eventLimitForm, d.saveEventLimit},
		{customer + "/delete", access.DeleteWorkspaces, d.confirmDeleteCustomer, d.deleteCustomer},

		{views.OnCallPath, access.WatchInstallation, d.onCall, nil},
		{views.HoldPath, access.HandleEmergencies, d.confirmHeld(true), d.setSendingHeld(true, text.SendingIsHeld)},
		{
			views.ReleasePath, access.HandleEmergencies,
			d.confirmHeld(false), d.setSendingHeld(false, text.SendingIsReleased),
		},
		{views.RecallsPath + "/new", access.HandleEmergencies, d.recallForm, d.startRecall},
		{recall, access.WatchInstallation, d.recall, nil},
		{recall + "/undo", access.HandleEmergencies, d.confirmUndoRecall, d.undoRecall},
		{views.MassRecoveriesPath + "/new", access.HandleEmergencies, d.massRecoveryForm, d.startMassRecovery},
		{recovery, access.WatchInstallation, d.massRecovery, nil},
		{recovery + "/cancel", access.HandleEmergencies, d.confirmCancelMassRecovery, d.cancelMassRecovery},
	}
}
