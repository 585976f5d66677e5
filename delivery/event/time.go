package event

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// TimeFormat is how every time is written, once it is in UTC.
const TimeFormat = "2006-01-02T15:04:05.000Z"

var timePattern = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[T ]` + // date
	`(\d\d:\d\d)(:\d\d(?:[.,]\d+)?)?` + // hour and minute, and perhaps seconds
	`(?:Z| ?([-+ ])(\d\d):?(\d\d)?)$`) // Z, or the offset's sign, hours and perhaps minutes

// ParseTime parses an ISO 8601 time that has an offset. It also accepts the forms that databases print, and a "+" that
// a query string turned into a space.
func ParseTime(field, text string) (time.Time, error) {
	parts := timePattern.FindStringSubmatch(strings.ToUpper(input.Trim(text)))
	if parts == nil {
		return time.Time{}, problem.BadTime.At(field)
	}
	var (
		date          = parts[1]
		hourAndMinute = parts[2]
		seconds       = cmp.Or(parts[3], ":00")
		sign          = parts[4]
		offsetHours   = parts[5]
		offsetMinutes = cmp.Or(parts[6], "00")
	)
	offset := "Z"
	if sign != "" {
		offset = strings.Replace(sign, " ", "+", 1) + offsetHours + ":" + offsetMinutes
	}
	at, err := time.Parse(time.RFC3339, date+"T"+hourAndMinute+seconds+offset)
	// TimeFormat has room for four digits of year.
	if err != nil || at.UTC().Year() < 1 || at.UTC().Year() > 9999 {
		return time.Time{}, problem.BadTime.At(field)
	}
	return at, nil
}

// TimeOrNull formats a stored time for JSON. It returns nil if the time is not set.
func TimeOrNull(at model.Millis) *string {
	if !at.IsSet() {
		return nil
	}
	return new(at.Time().Format(TimeFormat))
}
