// Package netsim is a seeded network in virtual time, for testing netplay.
//
// Each [Endpoint] of a [Network] is a netplay.Transport. [Network.Run] calls the
// function given to each one's [Endpoint.Every] as its own clock would, without
// sleeping, so a minute of play takes milliseconds and the same seed gives the
// same run. [Degrade] puts the same faults on a real transport.
//
// A network is not safe for concurrent use.
package netsim
