# A DRA driver is upgraded. The kubelet deletes the slices of a driver that has gone,
# and that delete lands just after the new driver has updated its slice. The library
# that publishes slices still holds the updated copy in its cache of its own writes,
# takes the slice for present, and never looks again. The node publishes no GPUs.
#
# The subject is upstream's library, unmodified, inside a stand-in for a driver: the main below.
#
# Fix: a slice's deletion drops that copy (initInformer in resourceslice/resourceslicecontroller.go,
# and OnDelete in client-go's tools/cache/mutation_cache.go).
version: 1
name: lost-slice
summary: a node publishes no GPUs after its slice is deleted just after an update
victim: the node's GPUs to be published again
links:
  - https://github.com/kubernetes/kubernetes/pull/140011
  - https://github.com/kubernetes/kubernetes/pull/140063

subjects:
  - name: dra-library
    module: k8s.io/dynamic-resource-allocation
    unfixed: v0.36.3
    fixed: v0.37.4
    main: |
      // A stand-in for a DRA driver on every node. It publishes one GPU,
      // with the driver version that the node's label had when it began.
      package main

      import (
        "context"
        "log"
        "os"
        "time"

        corev1 "k8s.io/api/core/v1"
        resourcev1 "k8s.io/api/resource/v1"
        "k8s.io/apimachinery/pkg/fields"
        "k8s.io/client-go/kubernetes"
        "k8s.io/client-go/tools/cache"
        "k8s.io/client-go/tools/clientcmd"
        "k8s.io/dynamic-resource-allocation/resourceslice"
      )

      func main() {
        config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
        if err != nil {
          log.Fatal(err)
        }
        client := kubernetes.NewForConfigOrDie(config)
        publishers := map[string]*resourceslice.Controller{}
        _, nodes := cache.NewInformerWithOptions(cache.InformerOptions{
          ListerWatcher: cache.NewListWatchFromClient(client.CoreV1().RESTClient(), "nodes", "", fields.Everything()),
          ObjectType:    &corev1.Node{},
          Handler: cache.ResourceEventHandlerFuncs{
            AddFunc: func(added any) {
              node := added.(*corev1.Node)
              publishers[node.Name] = publish(client, node)
            },
            DeleteFunc: func(deleted any) {
              name, _ := cache.DeletionHandlingMetaNamespaceKeyFunc(deleted)
              publishers[name].Stop()
            },
          },
        })
        nodes.Run(nil)
      }

      func publish(client kubernetes.Interface, node *corev1.Node) *resourceslice.Controller {
        version := node.Labels["gpu.example.com/driver"]
        gpu := resourcev1.Device{
          Name:       "gpu-0",
          Attributes: map[resourcev1.QualifiedName]resourcev1.DeviceAttribute{"driverVersion": {VersionValue: &version}},
        }
        pool := resourceslice.Pool{Slices: []resourceslice.Slice{{Devices: []resourcev1.Device{gpu}}}}
        // The library looks at a pool this long after an event. Its default of 30 s only makes the window wider.
        syncDelay := 3 * time.Second
        publisher, err := resourceslice.StartController(context.Background(), resourceslice.Options{
          DriverName: "gpu.example.com",
          KubeClient: client,
          Owner:      &resourceslice.Owner{APIVersion: "v1", Kind: "Node", Name: node.Name, UID: node.UID},
          Resources:  &resourceslice.DriverResources{Pools: map[string]resourceslice.Pool{node.Name: pool}},
          SyncDelay:  &syncDelay,
        })
        if err != nil {
          log.Fatal(err)
        }
        return publisher
      }
cluster: {dra: true}
requires:
  kubernetes: ">=1.32"
  otherwise: before Kubernetes 1.32, dynamic resource allocation has only an alpha API

observe:
  node: {kind: Node, name: "{{trial}}"}
  slices: {kind: ResourceSlice, where: object.spec.nodeName == trial}
  laterSlices: {kind: ResourceSlice, where: 'object.spec.nodeName == trial + "-" + probe'}

workload:
  - {create: node, with: {name: "{{trial}}"}}
  - {wait: size(slices) == 1, for: the node's GPU to be published}
  - stop: dra-library
  - {patch: node, merge: {metadata: {labels: {gpu.example.com/driver: 2.0.0}}}}
  - together:
      - {delete: slices, as: kubelet}
      - start: dra-library

oracle:
  stuck: {says: the driver runs and the node has no slice, when: size(slices) == 0}
  through: {says: the node's GPU is published again, when: size(slices) == 1}
  settle: 5s # The library looks at the pool at most 3 s after the deletion.
  probe:
    - {create: node, with: {name: "{{trial}}-{{probe}}"}}
    - {wait: size(laterSlices) == 1, for: a later node's GPU to be published}
  whyFinal: >-
    The stale copy expires after a minute, but nothing has the library look again.
    It lasts until the driver restarts or its devices change.

schedules:
  - name: late-wipe
    description: The kubelet's delete of the old driver's slice arrives just after the new driver has updated it.
    matchers:
      wipe: {says: the kubelet's delete of the slice, client: kubelet, verb: delete, resource: resourceslices}
      updated: {says: the new driver's update of the slice, client: dra-library, verb: change, resource: resourceslices, status: 200}
      republished: {says: the new slice, client: dra-library, verb: create, resource: resourceslices, status: 201, after: wipe}
    steps:
      - hold: wipe
      - await: updated
      - release: wipe
    witness: [updated, republished]
    fatal: wipe

objects:
  node:
    apiVersion: v1
    kind: Node
    metadata:
      name: "{{name}}"
      labels: {gpu.example.com/driver: 1.0.0}
