package db

import "time"

func init() { responseTimeout = 300 * time.Millisecond }

const SharedReadConnections = sharedReadConnections

var AdvisoryKey = advisoryKey

var ErrConnectionLost = errConnectionLost
