package input

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var days = regexp.MustCompile(`^([0-9]+(?:\.[0-9]+)?)d`)

// ParseDuration parses a duration like time.ParseDuration, but also accepts leading days, as in 30d or 1d12h.
func ParseDuration(text string) (time.Duration, error) {
	invalid := fmt.Errorf("%q is not a duration such as 30s, 5m, 24h or 30d", text)
	text = Trim(text)
	if found := days.FindStringSubmatch(text); found != nil {
		count, _ := strconv.ParseFloat(found[1], 64)
		text = strconv.FormatFloat(24*count, 'f', -1, 64) + "h" + strings.TrimPrefix(text, found[0])
	}
	duration, err := time.ParseDuration(text)
	if err != nil {
		return 0, invalid
	}
	return duration, nil
}
