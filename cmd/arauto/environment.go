package main

import (
	"fmt"
	"os"
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/arauto-webhooks/arauto/delivery/input"
)

// normalizeEnvironment trims the ARAUTO_ variables, unsets blank ones and rejects quoted ones. A template leaves a
// variable blank for "not set", and a file from Windows leaves a carriage return after each.
func normalizeEnvironment() error {
	for _, variable := range os.Environ() {
		name, given, _ := strings.Cut(variable, "=")
		if !strings.HasPrefix(name, "ARAUTO_") {
			continue
		}
		var err error
		switch value := input.Trim(given); {
		case value == "", value == `""`, value == `''`:
			err = os.Unsetenv(name)
		case isQuoted(value):
			// The value may be a secret, so it is not shown.
			err = fmt.Errorf("%s is in quotes, which docker run --env-file passes on as part of the value; "+
				"remove them", name)
		default:
			err = os.Setenv(name, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isQuoted(value string) bool {
	first := value[0]
	return (first == '"' || first == '\'') && len(value) > 1 && value[len(value)-1] == first
}

// decodeDuration reads any flag that is a duration.
func decodeDuration(ctx *kong.DecodeContext, target reflect.Value) error {
	var text string
	if err := ctx.Scan.PopValueInto("duration", &text); err != nil {
		return err
	}
	duration, err := input.ParseDuration(text)
	target.SetInt(int64(duration))
	return err
}
