package api

import "github.com/arauto-webhooks/arauto/store/model"

type egressAddressJSON struct {
	Object  string `json:"object"`
	Address string `json:"address"`
}

func (a *api) listEgressAddresses(c *call) error {
	return respondList(c, model.List[string]{Rows: a.EgressAddresses}, func(address string) egressAddressJSON {
		return egressAddressJSON{Object: "egress_address", Address: address}
	})
}
