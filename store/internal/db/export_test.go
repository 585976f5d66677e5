package db

const SharedReadConnections = sharedReadConnections

var AdvisoryKey = advisoryKey

func (l Lock) Name() string { return l.name }
