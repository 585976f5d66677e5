package views

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views/text"
)

// auditRow is an entry, or the latest of several that say the same.
type auditRow struct {
	model.AuditEntry
	times int
}

// auditRows joins one person's views of a secret into a row, as long as nothing else happened between them. Each visit
// to a secret's page is an entry, and they would bury the others.
func auditRows(entries []model.AuditEntry) (rows []auditRow) {
	// The rows from firstView on are all views.
	firstView := 0
	for _, e := range entries {
		isView := e.Action == model.ActionSecretRevealed
		isAlike := func(r auditRow) bool { return r.Actor == e.Actor && r.Target == e.Target }
		i := slices.IndexFunc(rows[firstView:], isAlike)
		if isView && i >= 0 {
			rows[firstView+i].times++
			continue
		}
		rows = append(rows, auditRow{AuditEntry: e, times: 1})
		if !isView {
			firstView = len(rows)
		}
	}
	return rows
}

func auditSubjectChoices(ctx context.Context) (all []selectChoice) {
	for _, subject := range model.AuditSubjects {
		if subject.Name != model.OnCallSubject || frame(ctx).Visitor.Workspace.IsPlatform() {
			all = append(all, selectChoice{subject.Name, text.AuditSubjects[subject.Name].In(ctx)})
		}
	}
	return all
}

// isTargetWorthNaming is false for the log's own workspace, and for someone who has acted on their own account.
func isTargetWorthNaming(ctx context.Context, e model.AuditEntry) bool {
	return e.Target.Name != "" && e.Target.Name != e.Actor.Name && e.Target.ID != frame(ctx).Visitor.Workspace.ID
}

func actorName(ctx context.Context, by model.Actor) string {
	switch by.Kind {
	case model.ByKey:
		return text.ByKey.In(ctx, by.Name)
	case model.ByPortal:
		if by.Name != "" {
			return text.ByPortalAs.In(ctx, by.Name)
		}
		return text.ByPortal.In(ctx)
	case model.ByOperator:
		if by.Name != "" {
			return text.ByOperatorAs.In(ctx, by.Name)
		}
		return text.ByOperator.In(ctx)
	case model.ByArauto:
		return text.ByArauto.In(ctx)
	case model.ByPlatform:
		return text.ByPlatform.In(ctx)
	case model.ByCommandLine:
		return text.ByCommandLine.In(ctx)
	}
	return cmp.Or(by.Name, text.ByTeamMember.In(ctx))
}

func recoveredCount(ctx context.Context, e model.AuditEntry) string {
	count, _ := strconv.Atoi(e.Detail) // The store wrote a number.
	return text.DeliveryCount.In(ctx, count)
}

func auditFieldName(ctx context.Context, field string) string {
	return cmp.Or(text.OptionNames[field], text.AuditFields[field]).In(ctx)
}

// auditValue describes a value of the audit log, which is JSON as the API would give it.
func auditValue(ctx context.Context, fields shape.Fields, field string, encoded json.RawMessage) string {
	if field == option.Filters.Name() {
		conditions := filter.Load(model.Filters(encoded))
		return cmp.Or(text.Filters(ctx, conditions, fields, frame(ctx).Catalog), text.ValueBlank.In(ctx))
	}
	if field == option.Template.Name() && !jsondoc.IsAbsent([]byte(encoded)) {
		return string(encoded)
	}
	var value any
	_ = json.Unmarshal(encoded, &value) // It was parsed as it was read from the store.
	return cmp.Or(auditValueText(ctx, field, value), text.ValueBlank.In(ctx))
}

func auditValueText(ctx context.Context, field string, value any) string {
	var parts []string
	switch value := value.(type) {
	case string:
		return translateAuditString(ctx, field, value)
	case float64:
		return text.AnyNumber.In(ctx, value)
	case bool:
		if value {
			return text.ValueOn.In(ctx)
		}
		return text.ValueOff.In(ctx)
	case []any:
		for _, element := range value {
			parts = append(parts, auditValueText(ctx, field, element))
		}
	case map[string]any:
		if field == option.ClientCertificate.Name() {
			pem, _ := value["certificate"].(string)
			return describeCertificate(ctx, pem)
		}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if shown := auditValueText(ctx, field, value[name]); shown != "" {
				parts = append(parts, name+": "+shown)
			}
		}
	}
	return strings.Join(parts, ", ")
}

// translateAuditString translates the fields whose values are Arauto's own words.
func translateAuditString(ctx context.Context, field, value string) string {
	switch field {
	case "role":
		return roleName(ctx, model.Role(value))
	case "scope":
		return text.Scopes[model.Scope(value)].Label.In(ctx)
	case "status":
		return text.Statuses[model.Status(value)].Plural.In(ctx)
	case "outcome":
		return text.Outcomes[model.Outcome(value)].Plural.In(ctx)
	case "format":
		return text.FormatName(ctx, model.Format(value))
	case "event_types", "type":
		return text.Patterns(ctx, model.Patterns{value}, frame(ctx).Catalog)
	case "since", "until":
		if at, err := time.Parse(time.RFC3339, value); err == nil {
			return text.ExactTime(ctx, model.At(at))
		}
	}
	return value
}
