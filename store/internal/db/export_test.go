package db

import "time"

func init() {
	responseTimeout = 300 * time.Millisecond
	truncationPages = 1000
	oversizePages = 3000
}

const SharedReadConnections = sharedReadConnections

var AdvisoryKey = advisoryKey

var ErrConnectionLost = errConnectionLost
