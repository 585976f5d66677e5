// Package mail writes the e-mail that Arauto sends, in the language of its reader.
package mail

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Alert says what happened to a destination, why, and where to fix it. Given several reports, it lists them.
func (s Site) Alert(reports ...model.AlertReport) model.Email {
	if len(reports) > 1 {
		return s.digest(reports)
	}
	r := reports[0]
	ctx := s.localeContext(text.Locale{
		Language: r.Language, Zone: r.Workspace.Location(), Now: r.Now, Catalog: s.Catalog.Of(r.Workspace.Seq),
	})
	phrases := text.AlertMails[r.Stage]
	if r.Stage == model.StageExhausted && r.Outlook.FailedInTemplate() {
		phrases.Subject = text.TemplateAlertSubject
		phrases.Opening = text.TemplateAlertOpening
	}
	name := r.Destination.Name()

	opening := phrases.Opening.In(ctx, name, r.Workspace.Name)
	switch r.Stage {
	case model.StageFailing, model.StageRecovered:
		opening += " " + text.MailSince.In(ctx, text.ExactTime(ctx, r.IncidentAt))
	case model.StageCertificate:
		opening += " " + text.CertificateEnd(ctx, r.IncidentAt)
	case model.StageExpiring:
		opening += " " + text.MailRetention.In(ctx, text.Duration(ctx, r.Retention))
	case model.StageBlocking:
		opening += " " + text.MailBlockerRetention.In(ctx, text.Duration(ctx, r.Retention))
	}
	paragraphs := []string{opening}

	isAboutFailure := slices.Contains(stagesAboutFailures, r.Stage)
	if (isAboutFailure || r.Stage == model.StageStopped) && r.Outlook.LastFailure != nil {
		diagnosis := text.Diagnose(ctx, *r.Outlook.LastFailure, r.Destination)
		paragraphs = append(paragraphs, diagnosis.Cause+" "+diagnosis.Step)
		if r.FailedEvent != nil {
			paragraphs = append(paragraphs, text.MailLastFailed.In(ctx, s.headline(ctx, r.Workspace, *r.FailedEvent)))
		}
	}
	if r.Stage == model.StageRecovered {
		paragraphs = append(paragraphs, incidentOutcome(ctx, r))
	} else if outlook := text.Outlook(ctx, r.Destination, r.Outlook); isAboutFailure && outlook != "" {
		paragraphs = append(paragraphs, outlook)
	}
	link := s.alertLink(r, views.DestinationPath(r.DestinationID))
	paragraphs = append(paragraphs, phrases.Closing.In(ctx)+"\n"+link)

	email := model.Email{
		To:      r.Recipient,
		Subject: phrases.Subject.In(ctx, name),
		Body:    strings.Join(paragraphs, "\n\n") + "\n",
	}
	return s.branded(email, r.Language, link)
}

// headline names an event by the catalog's words and its amount alone. Its other values may be a buyer's data, which
// could not be erased from a mailbox.
func (s Site) headline(ctx context.Context, w model.Workspace, e model.Event) string {
	summary := s.Catalog.Of(w.Seq).Summarize(e)
	return text.Headline(ctx, model.Summary{Title: summary.Title, IsTest: summary.IsTest, Amount: summary.Amount})
}

// maxDigestLines limits a digest's length, because a thousand destinations can fail at once.
const maxDigestLines = 20

func (s Site) digest(reports []model.AlertReport) model.Email {
	first := reports[0]
	ctx := s.localeContext(text.Locale{Language: first.Language, Now: first.Now})
	var lines []string
	for _, r := range reports[:min(len(reports), maxDigestLines)] {
		line := "• " + text.AlertMails[r.Stage].Subject.In(ctx, r.Destination.Name())
		if r.Stage == model.StageRecovered {
			line += ". " + incidentOutcome(ctx, r)
		}
		lines = append(lines, line)
	}
	if left := len(reports) - len(lines); left > 0 {
		lines = append(lines, text.DigestMore.In(ctx, left))
	}
	subject := text.DigestSubject.In(ctx, len(reports), first.Workspace.Name)
	link := s.alertLink(first, views.HomePath)
	paragraphs := []string{subject + ":", strings.Join(lines, "\n"), text.DigestClosing.In(ctx) + "\n" + link}
	email := model.Email{To: first.Recipient, Subject: subject, Body: strings.Join(paragraphs, "\n\n") + "\n"}
	return s.branded(email, first.Language, link)
}

var stagesAboutFailures = []model.Stage{model.StageFailing, model.StageExhausted, model.StageNeedsTest}

// incidentOutcome says that everything has arrived, or what has not.
func incidentOutcome(ctx context.Context, r model.AlertReport) string {
	outlook := text.Outlook(ctx, r.Destination, r.Outlook)
	switch {
	case r.Destination.IsHeld() && r.Outlook.OnTheWay > 0:
		held := text.HeldCount.In(ctx, r.Outlook.OnTheWay)
		return strings.TrimSpace(text.NotAllHasArrived.In(ctx) + " " + held + " " + outlook)
	case outlook != "":
		return text.NotAllHasArrived.In(ctx) + " " + outlook
	case r.Outlook.Dropped > 0:
		return text.AllButDroppedHasArrived.In(ctx)
	}
	return text.AllHasArrived.In(ctx)
}

// Outage tells an operator that most destinations have stopped responding.
func (s Site) Outage(m model.OutageMail) model.Email {
	ctx := s.localeContext(text.Locale{Language: m.Language, Zone: model.Workspace{TimeZone: m.TimeZone}.Location()})
	link := s.PublicURL + views.OnCallPath
	body := text.Outage(ctx, m.Outage) + "\n\n" + text.OutageClosing.In(ctx) + "\n" + link + "\n"
	return s.branded(model.Email{To: m.Recipient, Subject: text.OutageSubject.In(ctx), Body: body}, m.Language, link)
}

// PasswordReset returns the e-mail with the link for choosing a new password.
func (s Site) PasswordReset(person model.Person, linkPath string) model.Email {
	ctx := s.localeContext(text.Locale{Language: person.Language})
	link := s.PublicURL + linkPath
	email := model.Email{To: person.Email, Subject: text.ResetSubject.In(ctx), Body: text.ResetBody.In(ctx, link)}
	return s.branded(email, person.Language, link)
}

// AccountNotice notifies a person that their password or two-factor sign-in changed, in case someone else did it.
func (s Site) AccountNotice(notice model.AccountMail) model.Email {
	person := notice.Person
	ctx := s.localeContext(text.Locale{Language: person.Language, Zone: time.UTC})
	phrases := text.AccountNotices[notice.Kind]
	link := s.PublicURL + views.ForgotPath
	opening := phrases.Opening.In(ctx, person.Email, text.ExactTime(ctx, notice.AskedAt))
	body := opening + "\n\n" + text.IfItWasNotYou.In(ctx) + "\n" + link + "\n"
	return s.branded(model.Email{To: person.Email, Subject: phrases.Subject.In(ctx), Body: body}, person.Language, link)
}

// Invitation returns the e-mail with the link for joining a team.
func (s Site) Invitation(i model.Invitation, linkPath string) model.Email {
	ctx := s.localeContext(text.Locale{Language: i.Language, Zone: i.Workspace.Location()})
	link := s.PublicURL + linkPath
	role := text.Roles[i.Role]
	paragraphs := []string{
		text.InvitationOpening.In(ctx, i.InviterName, i.Workspace.Name, role.Label.In(ctx)) + " " + role.Hint.In(ctx),
		text.InvitationClosing.In(ctx, text.ExactTime(ctx, i.ExpiresAt), link),
	}
	email := model.Email{
		To:      i.Email,
		Subject: text.InvitationSubject.In(ctx, i.Workspace.Name),
		Body:    strings.Join(paragraphs, "\n\n") + "\n",
	}
	return s.branded(email, i.Language, link)
}
