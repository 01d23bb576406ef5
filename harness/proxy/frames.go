package proxy

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// framing splits a watch's bytes into events, reads one, and writes an ERROR event.
type framing struct {
	next       func(*bufio.Reader) ([]byte, error)
	parse      func(frame []byte) (eventType string, object []byte)
	errorFrame func(refusal) []byte
}

func framingOf(contentType string) framing {
	switch {
	case strings.Contains(contentType, "protobuf"):
		return framing{nextProtobufFrame, parseProtobufFrame, protobufErrorFrame}
	case strings.Contains(contentType, "json"):
		return framing{nextLine, parseJSONFrame, jsonErrorFrame}
	}
	// A stream in any other encoding can still be held, but only as a whole.
	return framing{next: nextChunk, parse: func([]byte) (string, []byte) { return "", nil }}
}

func nextLine(r *bufio.Reader) ([]byte, error) { return r.ReadBytes('\n') }

const lengthPrefix = 4

func nextProtobufFrame(r *bufio.Reader) ([]byte, error) {
	prefix, err := r.Peek(lengthPrefix)
	if err != nil {
		return bytes.Clone(prefix), err
	}
	size := binary.BigEndian.Uint32(prefix)
	if size > maxBody {
		return nil, fmt.Errorf("a watch event claims to be %d bytes long", size)
	}
	frame := make([]byte, lengthPrefix+size)
	n, err := io.ReadFull(r, frame)
	return frame[:n], err
}

func nextChunk(r *bufio.Reader) ([]byte, error) {
	chunk := make([]byte, 4096)
	n, err := r.Read(chunk)
	return chunk[:n], err
}

func parseProtobufFrame(frame []byte) (string, []byte) {
	var event metav1.WatchEvent
	if len(frame) < lengthPrefix || event.Unmarshal(frame[lengthPrefix:]) != nil {
		return "", nil
	}
	return event.Type, event.Object.Raw
}

func parseJSONFrame(frame []byte) (string, []byte) {
	// The API server always writes this very form, which needs no parser.
	if rest, ok := bytes.CutPrefix(frame, []byte(`{"type":"`)); ok {
		if eventType, object, ok := bytes.Cut(rest, []byte(`","object":`)); ok {
			if object, ok := bytes.CutSuffix(object, []byte("}\n")); ok {
				return string(eventType), object
			}
		}
	}
	var event struct {
		Type   string          `json:"type"`
		Object json.RawMessage `json:"object"`
	}
	if json.Unmarshal(frame, &event) != nil {
		return "", nil
	}
	return event.Type, event.Object
}

func jsonErrorFrame(r refusal) []byte {
	return fmt.Appendf(nil, `{"type":"ERROR","object":%s}`+"\n", r.json())
}

// protobufErrorFrame ignores errors, since generated types always marshal.
func protobufErrorFrame(r refusal) []byte {
	status, _ := r.status().Marshal()
	object, _ := (&runtime.Unknown{TypeMeta: runtime.TypeMeta{APIVersion: "v1", Kind: "Status"}, Raw: status}).Marshal()
	event, _ := (&metav1.WatchEvent{Type: "ERROR", Object: runtime.RawExtension{Raw: append([]byte(protobufMagic), object...)}}).Marshal()
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(event))), event...)
}
