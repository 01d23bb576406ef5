// Package proxy stands between Kubernetes clients and an API server, to record
// their traffic and to steer its timing.
//
// It does only what a network can do: it delays, holds, refuses and loses. It
// never forges or duplicates a request, and never reorders a watch's events.
//
// [Start] a proxy, hand each client its own [Proxy.Config], and open a [Tap] to
// set traps. Each trap catches one message and is watched through its [Gate].
package proxy
