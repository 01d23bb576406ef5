// Package nvml serves a [gpu.Driver] as NVML, the library through which
// programs ask NVIDIA's driver about GPUs.
//
// Go code under test takes a Mock, which needs cgo because go-nvml does. Any
// other program, unmodified, loads the libnvidia-ml.so.1 of a [Root]. That needs
// Linux and a C compiler at run time, and no cgo.
//
// Both answer what it takes to list and describe GPUs and MIG instances. Every
// answer is of the driver's state at that moment, whenever NVML was initialized.
package nvml
