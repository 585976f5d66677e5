package db

import "time"

func init() { silenceLimit = 300 * time.Millisecond }

const SharedReadConnections = sharedReadConnections

var AdvisoryKey = advisoryKey

func (l Lock) Name() string { return l.name }

var ErrConnectionLost = errConnectionLost
