// Package proxy stands between Kubernetes clients and an API server, to record
// their traffic and to steer its timing.
//
// It does only what production can do: it delays, holds, refuses and loses, ends
// a watch, and serves a stale list where the API allows one. It never forges or
// duplicates a request, and never reorders a watch's events.
//
// [Start] a proxy, hand each client its own [Proxy.Config], and open a [Tap] to
// set traps. Each trap is watched and released through its handle, a [Gate].
package proxy
