package db

import "time"

func init() { silenceLimit = 300 * time.Millisecond }

const SharedReadConnections = sharedReadConnections

var AdvisoryKey = advisoryKey

var ErrConnectionLost = errConnectionLost
