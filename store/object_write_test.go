package store_test

import (
	"testing"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

var product = model.ObjectKey{Kind: "product", ID: "pro_1"}

func TestOthersCanWriteWhileAnObjectsChangeIsWorkedOut(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		var published model.Event
		change := func(*model.Object) (model.Object, *model.Event, error) {
			// Inside the writer, this would wait for ever.
			published = r.Publish("order.created")
			return model.Object{}, nil, nil
		}
		write := store.ObjectWrite{Workspace: r.Owner.WorkspaceSeq, Key: product, Change: change}
		_, _, err := r.Store.ChangeObject(t.Context(), write)
		r.Must(err)
		_, err = r.Service.Event(t.Context(), r.Owner, published.ID)
		deliverytest.ErrorIs(t, "the event", err, nil)
	})
}

func TestAChangeIsWorkedOutAgainIfAnotherNodeGotInBetween(t *testing.T) {
	n := newTwoNodes(t)
	putOnOtherNode := func(state string) {
		_, err := n.NewService(n.b).WriteObject(t.Context(), n.Owner, n.Origin(), delivery.Put, product, []byte(state))
		n.Must(err)
	}
	putOnOtherNode(`{"id":"pro_1","object":"product","n":1}`)
	var seen []string
	change := func(current *model.Object) (model.Object, *model.Event, error) {
		seen = append(seen, string(current.State))
		putOnOtherNode(`{"id":"pro_1","object":"product","n":2}`)
		return *current, nil, nil
	}
	write := store.ObjectWrite{Workspace: n.Owner.WorkspaceSeq, Key: product, Change: change}
	_, _, err := n.a.ChangeObject(t.Context(), write)
	n.Must(err)
	deliverytest.Equal(t, "the states that were seen", seen,
		[]string{`{"id":"pro_1","object":"product","n":1}`, `{"id":"pro_1","object":"product","n":2}`})
}
