package model

// Outcome is a delivery's status simplified for its owner: delivered, on the way or not delivered.
type Outcome string

// The outcomes. They appear in the URLs of pages, so their values never change.
const (
	// Delivered has reached the receiver's application, whatever came of a later resend.
	Delivered Outcome = "delivered"
	// OnTheWay is pending or held.
	OnTheWay Outcome = "on_the_way"
	// NotDelivered has failed, was skipped, or got a 2xx response that was a firewall's challenge.
	NotDelivered Outcome = "not_delivered"
)

// Outcome returns where the delivery stands for its owner.
func (d Delivery) Outcome() Outcome {
	switch {
	case d.ArrivedBefore, d.Status == Succeeded && !d.Challenged:
		return Delivered
	case d.Status.IsWaiting():
		return OnTheWay
	}
	return NotDelivered
}
