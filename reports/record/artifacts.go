package record

import (
	"encoding/json"
	"time"
)

// Artifacts are the bulky records of one trial.
type Artifacts struct {
	// Name is the word that every object of the trial has in its name or namespace.
	Name     string
	Timeline []Event
	// Objects is a YAML List of the trial's objects when it was first judged, before any repair.
	Objects []byte
	// Log is what the subject printed during the trial.
	Log []byte
	// Configuration is the subject's command line and configuration files, as text. It may be empty.
	Configuration []byte
}

// EventKind says what an [Event] records.
type EventKind string

// The kinds of event.
const (
	// Request is a request reaching the proxy. An act in the world outside the
	// API server, such as a reboot, is a request with the verb "act" and no resource.
	Request EventKind = "request"
	// Response is the end of a request: the API server's answer, or the proxy's refusal.
	Response EventKind = "response"
	// Watch is a watch event being passed to a client.
	Watch EventKind = "watch"
	// Step is a step of the schedule firing or timing out.
	Step EventKind = "step"
	// Note is a remark by the runner, such as the oracle changing its mind.
	Note EventKind = "note"
)

// Event is one line of a trial's timeline.
type Event struct {
	// Seq counts from 1, and At is the time since the trial began.
	Seq  int           `json:"seq"`
	At   time.Duration `json:"atNanos"`
	Kind EventKind     `json:"kind"`
	// Request is, for a response, the Seq of its request.
	Request int    `json:"request,omitempty"`
	Client  string `json:"client,omitempty"`
	// Verb is get, list, watch, create, update, patch, apply, delete, deletecollection or act.
	Verb         string `json:"verb,omitempty"`
	Group        string `json:"group,omitempty"`
	Resource     string `json:"resource,omitempty"`
	Subresource  string `json:"subresource,omitempty"`
	Namespace    string `json:"namespace,omitempty"`
	Name         string `json:"name,omitempty"`
	FieldManager string `json:"fieldManager,omitempty"`
	// Type is a watch event's type, such as MODIFIED.
	Type string `json:"type,omitempty"`
	// Status is a response's HTTP status.
	Status int `json:"status,omitempty"`
	// Held is how long the schedule kept back this watch event, or this response's request.
	Held time.Duration `json:"heldNanos,omitempty"`
	// Fault is what the schedule did to a response: "failed", "lost" or "held".
	Fault string `json:"fault,omitempty"`
	// Object is, as JSON, a write's body, the answer to a write, or a watch
	// event's object. Secrets' data, tokens and managed fields are left out.
	Object json.RawMessage `json:"object,omitempty"`
	// Witness marks a response or watch event that is part of the witness, and
	// Fatal the one that the schedule blames in a stuck trial.
	Witness bool `json:"witness,omitempty"`
	Fatal   bool `json:"fatal,omitempty"`
	// Text is a step's or a note's words, or the message of a refusal.
	Text string `json:"text,omitempty"`
}
