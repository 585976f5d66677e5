package views

import (
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/endpoint"
)

// shellQuote makes text one literal word for a POSIX shell.
func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

const sampleEvent = `{"type":"order.created","data":{"object":{"id":"ord_1","status":"paid","amount":19700}}}`

// PublishCommand is a curl line that publishes a sample event. The event has no
// id, so the line can be run again and again.
func PublishCommand(publicURL, key string) string {
	return apiCommand(publicURL, "/v1/events", key) + " -d " + shellQuote(sampleEvent)
}

// apiCommand is a curl line that calls the API with a key.
func apiCommand(publicURL, path, key string) string {
	return "curl " + shellQuote(publicURL+path) + " -H " + shellQuote("Authorization: Bearer "+key)
}

// ReplayCommand is a command that sends a signed request as a delivery does. It
// leaves out the private headers, and returns their names. The body goes through
// the shell's own printf, as a program's argument cannot hold a large one.
func ReplayCommand(signed endpoint.Request) (command string, leftOut []string) {
	command = "printf %s " + shellQuote(string(signed.Body)) + " |\n"
	command += "  curl -i --globoff --path-as-is " + shellQuote(signed.URL.String())
	for _, header := range signed.Headers {
		if header.Private {
			leftOut = append(leftOut, header.Name)
		} else {
			command += " \\\n    -H " + shellQuote(header.Shown())
		}
	}
	return command + " \\\n    --data-binary @-", leftOut
}
