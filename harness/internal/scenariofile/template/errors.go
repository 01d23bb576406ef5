package template

import "errors"

// placed is an error that names its place in the file.
type placed struct {
	place   string
	cause   error
	failure bool
}

func (p *placed) Error() string { return p.place + ": " + p.cause.Error() }
func (p *placed) Unwrap() error { return p.cause }

// At gives an error a place such as "race.yaml:12", unless it is nil or has one.
func At(place string, err error) error {
	if _, has := errors.AsType[*placed](err); has || err == nil {
		return err
	}
	return &placed{place: place, cause: err}
}

// Fail returns the error of a value that cannot be worked out from the cluster
// as it is now, as when an object lacks a field.
func Fail(place string, cause error) error { return &placed{place: place, cause: cause, failure: true} }

// IsFailure reports whether an error was made by [Fail].
func IsFailure(err error) bool {
	p, ok := errors.AsType[*placed](err)
	return ok && p.failure
}
