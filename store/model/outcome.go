package model

// Outcome answers an owner's first question about a delivery: did it arrive?
type Outcome string

// The outcomes. They stand in the addresses of pages, so their values never change.
const (
	// Delivered has reached the receiver's application.
	Delivered Outcome = "delivered"
	// OnTheWay is pending or held.
	OnTheWay Outcome = "on_the_way"
	// NotDelivered has failed, was skipped, or succeeded only in name because a firewall answered it.
	NotDelivered Outcome = "not_delivered"
)

// Outcome returns where the delivery stands for its owner.
func (d Delivery) Outcome() Outcome {
	switch {
	case d.Status.IsWaiting():
		return OnTheWay
	case d.Status == Succeeded && !d.Challenged:
		return Delivered
	}
	return NotDelivered
}
