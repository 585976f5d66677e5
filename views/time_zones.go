package views

import (
	"context"
	"slices"
	"strings"
)

// timeZones are Brazil's commonly used zones, and then the world's main ones. The API also accepts any other zone.
var timeZones = strings.Fields(`
	America/Sao_Paulo America/Bahia America/Belem America/Fortaleza America/Recife America/Manaus America/Cuiaba
	America/Campo_Grande America/Porto_Velho America/Boa_Vista America/Rio_Branco America/Noronha UTC Africa/Cairo
	Africa/Johannesburg Africa/Lagos Africa/Luanda Africa/Maputo Africa/Nairobi America/Anchorage
	America/Argentina/Buenos_Aires America/Asuncion America/Bogota America/Caracas America/Chicago America/Denver
	America/Halifax America/La_Paz America/Lima America/Los_Angeles America/Mexico_City America/Montevideo
	America/New_York America/Santiago America/Toronto Asia/Bangkok Asia/Dhaka Asia/Dubai Asia/Jerusalem
	Asia/Karachi Asia/Kolkata Asia/Seoul Asia/Shanghai Asia/Singapore Asia/Tokyo Atlantic/Azores
	Atlantic/Cape_Verde Australia/Adelaide Australia/Perth Australia/Sydney Europe/Athens Europe/Berlin
	Europe/Istanbul Europe/Lisbon Europe/London Europe/Madrid Europe/Moscow Europe/Paris Europe/Rome
	Pacific/Auckland Pacific/Honolulu`)

// zoneChoices returns the time zones to offer. The workspace's zone goes first if it is not in timeZones.
func zoneChoices(ctx context.Context) (all []selectChoice) {
	zones := timeZones
	if current := frame(ctx).Zone.String(); !slices.Contains(zones, current) {
		zones = append([]string{current}, zones...)
	}
	for _, zone := range zones {
		all = append(all, selectChoice{zone, strings.ReplaceAll(zone, "_", " ")})
	}
	return all
}
