// Package request holds the request handling that the API and the dashboard share: find a request's client, admit it,
// read its parameters, bound the memory of its response, and map its error to a status.
//
// A Limiter bounds concurrent requests and their bodies, and a ResponseLimiter bounds responses. Both use the
// semaphores of package share, so a workspace that floods the server or stalls its connections gets 503 while a reserve
// stays free for the others. Small bodies and responses take none of the byte budgets, which keeps ordinary events
// flowing beside slow uploads and downloads.
//
// Routes authorize a request before they admit it, so an anonymous caller cannot make the server buffer a large body.
package request
