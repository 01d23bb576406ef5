// Package draplugin is a stand-in for NVIDIA's DRA kubelet plugin. It is built
// on the same libraries and takes the same flags, and like that plugin it lists
// the GPUs once, when it starts. With --retry-interval it waits until there is one.
//
// What it does says nothing of any release of NVIDIA's. It publishes whole
// GPUs only, and gives containers no access to them.
package draplugin

// Driver is the DRA driver's name.
const Driver = "gpu.nvidia.com"
