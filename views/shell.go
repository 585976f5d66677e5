package views

import (
	"net/url"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/endpoint"
)

// shellQuote makes text one literal word for a POSIX shell.
func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

const sampleEvent = `{"type":"order.created","data":{"object":{"id":"ord_1","status":"paid","amount":19700}}}`

// PublishCommand is a curl line that publishes a sample event. The event has no
// id, so the line can be run again and again.
func PublishCommand(publicURL, key string) string {
	return "curl " + shellQuote(publicURL+"/v1/events") + " -H " + shellQuote("Authorization: Bearer "+key) + " -d " + shellQuote(sampleEvent)
}

func readCommand(publicURL, path, key string) string {
	return "curl " + shellQuote(publicURL+path) + " -H " + shellQuote("Authorization: Bearer "+key)
}

// ReplayCommand is a command that sends body to address as a delivery does. It
// leaves out the private headers, and returns their names. The body goes through
// the shell's own printf, as a program's argument cannot hold a large one.
func ReplayCommand(address *url.URL, headers []endpoint.Header, body []byte) (command string, leftOut []string) {
	command = "printf %s " + shellQuote(string(body)) + " |\n  curl -i --globoff --path-as-is " + shellQuote(address.String())
	for _, header := range headers {
		if header.Private {
			leftOut = append(leftOut, header.Name)
		} else {
			command += " \\\n    -H " + shellQuote(header.Shown())
		}
	}
	return command + " \\\n    --data-binary @-", leftOut
}
