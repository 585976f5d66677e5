package text

// gap matches a few words within one message. It stops at quotes and tags, so that an echoed Hubfy-Signature header
// does not join up with an error elsewhere in the body.
const gap = `[^"<>\n]{0,25}`

// These matchers read what an application says in its own words, in English or in Portuguese.
var (
	// An error page with another status may be a debug page, which quotes source code with every message in it.
	isOwnMessage = allOf(not(redirects), anyOf(statusIs(400, 401, 403), not(isPage)))
	// A JWT has a signature too, which has nothing to do with the destination's secret.
	isAboutEvent = allOf(isOwnMessage, not(bodyMatches(`jwt|jsonwebtoken|bearer`)))

	saysTimeIsOff = allOf(isAboutEvent, bodyMatches(
		`timestamp`+gap+`(tolerance|too (old|new)|expired|expirado)`,
		`(expired|stale)[ _](signature|timestamp)`, `signature[ _](has )?expired`,
		`signed more than five minutes`,
	))
	saysSignatureIsWrong = allOf(isAboutEvent, anyOf(
		bodyMatches(
			`(invalid|bad|wrong|incorrect|no matching)[ _-]?(webhook |hubfy[ -])?(signature|hmac|secret)`,
			`(signature|hmac)`+gap+`(invalid|mismatch|not match|not valid|failed|incorrect)`,
			`no signatures found matching`, `segredo`+gap+`(inv[aá]lido|incorreto|errado)`,
		),
		// "Assinatura" is also a subscription, which an application would refuse with another status.
		allOf(statusIs(400, 401, 403), bodyMatches(`assinatura`+gap+`(inv(a|á|\\u00e1)lida|incorreta|confere)`)),
	))
	saysSignatureIsMissing = allOf(isAboutEvent, bodyMatches(
		`(missing|no)[ _]([a-z-]+[ -])?signature`, `signature`+gap+`(missing|required)`, `assinatura ausente`,
	))
	asksForCredential = allOf(not(isPage), bodyMatches(
		`api[ _-]?key`, `token`, `jwt`, `authorization header`, `credentials`, `credenciais`, `chave de api`,
	))
)
