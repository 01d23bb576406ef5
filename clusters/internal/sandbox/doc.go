// Package sandbox confines a program in Linux namespaces, with no privilege and
// no helper program, and changes nothing on the host.
//
// Every sandbox has a network of its own, with only a loopback interface, and
// relays the ports that it is told to. One with a [Machine] also has its own
// files, host name and boot ID, which is what a kubelet needs.
//
// The first process in the namespaces is a copy of the running executable, so
// [Helpers] must be among those given to selfexec.Run. It starts the
// program, and the kernel reports its death only once the program is gone too.
package sandbox
