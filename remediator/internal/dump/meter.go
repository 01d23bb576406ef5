package dump

import (
	"fmt"
	"io"
)

// Compressed input may unpack to freeExpansion bytes, and beyond that to
// maxRatio times its size. Copies of one pod reach about 80, and zeros 1,000.
const (
	freeExpansion = 64 << 20
	maxRatio      = 500
)

var (
	errInputSize = fmt.Errorf("larger than the limit of %d GiB for one file or archive, unpacked", maxInput>>30)
	errRatio     = fmt.Errorf("it unpacks to more than %d times its size, which is the limit. If you trust it, unpack it first", maxRatio)
)

// meter enforces the limits on the size of one file or archive, over all its
// entries and layers of compression.
type meter struct {
	// packed is the bytes taken from the disk or the pipe.
	packed int64
	// unpacked is the bytes that decompression has made of them.
	unpacked int64
}

func (m *meter) countPacked(in io.Reader) io.Reader {
	return &metered{in: in, meter: m, total: &m.packed}
}

func (m *meter) countUnpacked(in io.Reader) io.Reader {
	return &metered{in: in, meter: m, total: &m.unpacked}
}

// check fails once a limit has been passed.
func (m *meter) check() error {
	switch {
	case max(m.packed, m.unpacked) > maxInput:
		return errInputSize
	case m.unpacked > freeExpansion+maxRatio*m.packed:
		return errRatio
	}
	return nil
}

// metered fails at a limit, where io.LimitReader would pretend that the input
// had ended. It also repeats its first error, which bufio.Reader.Peek would swallow.
type metered struct {
	in    io.Reader
	meter *meter
	total *int64
	err   error
}

func (m *metered) Read(p []byte) (n int, err error) {
	if m.err != nil {
		return 0, m.err
	}
	n, m.err = m.in.Read(p)
	*m.total += int64(n)
	if err := m.meter.check(); err != nil {
		m.err = err
	}
	return n, m.err
}
