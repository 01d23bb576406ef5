package runfolder

import "syscall"

// FillDisk makes the journal's writes stop halfway until free is called. With
// stubborn set, what was written cannot be taken back either.
func (w *Writer) FillDisk(stubborn bool) (free func()) {
	healthy := w.file
	w.file = fullDisk{healthy, stubborn}
	return func() { w.file = healthy }
}

type fullDisk struct {
	file
	stubborn bool
}

func (d fullDisk) WriteAt(p []byte, at int64) (int, error) {
	n, _ := d.file.WriteAt(p[:len(p)/2], at)
	return n, syscall.ENOSPC
}

func (d fullDisk) Truncate(size int64) error {
	if d.stubborn {
		return syscall.ENOSPC
	}
	return d.file.Truncate(size)
}
