- name: an evicted pod
  finds: [ended-pod Pod/serve-x confirmed]
  says: [low on memory, never deletes it, delete the ReplicaSet or the Deployment]
  never: ['"waiting"']
  why: ReplicaSet/serve stuck
  objects:
    ReplicaSet/serve: {spec: {replicas: 0}}
    Pod/serve-x:
      owner: ReplicaSet/serve
      conditions: {Ready: False 9h-ago}
      spec: {nodeName: a, restartPolicy: Always}
      status: {phase: Failed, reason: Evicted, message: low on memory}
  variations:
    - name: with no owner
      finds: [ended-pod Pod/serve-x confirmed]
      says: [nothing will replace it, save that first]
      objects: {Pod/serve-x: {owner: null}}
    - name: or one that a shutdown left completed
      finds: [ended-pod Pod/serve-x confirmed]
      says: [its StatefulSet db has not removed it]
      objects: {Pod/serve-x: {owner: StatefulSet/db, status: {phase: Succeeded, reason: null}}}
    - name: of an operator
      finds: [ended-pod Pod/serve-x suspected]
      says: [RayCluster ml/ray]
      objects: {RayCluster.ray.io/ray: {status: {state: ready}}, Pod/serve-x: {owner: RayCluster.ray.io/ray}}
    - name: of a Job that failed for it
      finds: [ended-pod Pod/serve-x confirmed]
      says: [backoffLimit]
      objects: {Job/train: {conditions: {Failed: "True"}}, Pod/serve-x: {owner: Job/train}}
    - name: of a Job that has completed
      objects: {Job/train: {conditions: {Complete: "True"}}, Pod/serve-x: {owner: Job/train, spec: {restartPolicy: Never}, status: {reason: null}}}
    - name: or one that failed by itself
      objects: {Pod/serve-x: {owner: null, spec: {restartPolicy: Never}, status: {reason: null}}}
    - name: or one that ran out of time
      objects: {Pod/serve-x: {status: {reason: DeadlineExceeded}}}

- name: a node that keeps refusing
  finds: [refusing-node Node/a confirmed]
  says: [Xid, GPU is lost, Pod ml/try-1]
  objects:
    Node/a: {conditions: {Ready: "True"}}
    Pod/try-1: &refused
      created: 3h-ago
      spec: &gpu {nodeName: a, containers: [{resources: {limits: {nvidia.com/gpu: 1}}}]}
      status: {phase: Failed, reason: UnexpectedAdmissionError, message: GPU is lost}
    Pod/try-2: {<<: *refused, created: 2h-ago}
    Pod/try-3: {<<: *refused, created: 10m-ago}
  variations:
    - name: until it recovered
      finds: [ended-pod Pod/try-1 confirmed, ended-pod Pod/try-2 confirmed, ended-pod Pod/try-3 confirmed]
      objects:
        Pod/try-4: {created: 9m-ago, conditions: {Ready: "True"}, spec: *gpu, status: {phase: Running}}

- name: a complete Job with a second pod
  finds: [extra-pod Pod/train-2 confirmed]
  why: Job/train stuck
  objects:
    Job/train: {conditions: {Complete: True 2h-ago}}
    Pod/train-2: {owner: Job/train, conditions: {Ready: "True"}, spec: {nodeName: a}, status: {phase: Running}}
  variations:
    - name: that it is stopping
      objects: {Pod/train-2: {deleted: in-1m, grace: 60}}

- name: a pod that waits its turn
  why: Pod/train waiting
  objects:
    Node/a: {conditions: {Ready: "True"}, labels: {pool: gpu}, status: {capacity: {nvidia.com/gpu: 8}, allocatable: {nvidia.com/gpu: 8}}}
    Pod/train:
      conditions: {PodScheduled: "False 9h-ago Unschedulable 0/1 nodes are available: 1 Insufficient nvidia.com/gpu."}
      spec: {containers: [{resources: {limits: {nvidia.com/gpu: 8}}}]}
      status: {phase: Pending}
  variations:
    - name: for more than any node has
      finds: [unscheduled-pod Pod/train suspected]
      says: [16 of nvidia.com/gpu]
      objects: {Pod/train: {spec: {containers: [{resources: {limits: {nvidia.com/gpu: 16}}}]}}}
    - name: for more than the nodes that were read have
      objects:
        Pod/train:
          conditions: {PodScheduled: "False 9h-ago Unschedulable 0/40 nodes are available: 40 Insufficient nvidia.com/gpu."}
          spec: {containers: [{resources: {limits: {nvidia.com/gpu: 16}}}]}
    - name: with a selector that no node matches
      finds: [unscheduled-pod Pod/train suspected]
      objects:
        Pod/train: {conditions: {PodScheduled: &nowhere "False 9h-ago Unschedulable 1 node(s) didn't match Pod's node affinity/selector."}, spec: {nodeSelector: {pool: gpus}}}
    - name: while an autoscaler makes its node
      objects:
        Pod/train: {conditions: {PodScheduled: *nowhere}, spec: {nodeSelector: {pool: gpus}}}
        Event/e: {type: Normal, reason: TriggeredScaleUp, firstTimestamp: 20m-ago, involvedObject: {kind: Pod, name: train}}
    - name: or for a volume claim that does not exist
      finds: [unscheduled-pod Pod/train confirmed]
      says: [PersistentVolumeClaim ml/typo does not exist]
      objects:
        PersistentVolumeClaim/data: {status: {phase: Bound}}
        Pod/train: {spec: {volumes: [{persistentVolumeClaim: {claimName: typo}}]}}
    - name: or for a volume that cannot be made
      finds: [unbound-volume PersistentVolumeClaim/data confirmed]
      says: [StorageClass fast does not exist, Pod ml/train]
      objects:
        StorageClass/slow: {}
        PersistentVolumeClaim/data: {created: 9h-ago, spec: {storageClassName: fast}, status: {phase: Pending}}
        Pod/train: {spec: {volumes: [{persistentVolumeClaim: {claimName: data}}]}}
    - name: with a volume that waits for it
      objects:
        PersistentVolumeClaim/data: {created: 9h-ago, status: {phase: Pending}}
        Pod/train: {spec: {volumes: [{persistentVolumeClaim: {claimName: data}}]}}
    - name: or for a scheduler that does not run
      finds: [unscheduled-pod Pod/train suspected]
      says: [a scheduler named volcanoe]
      objects: {Pod/train: {created: 9h-ago, conditions: null, spec: {schedulerName: volcanoe}}}

- name: a pod that is pulling a large image
  why: Pod/serve too-young
  objects:
    Event/e: {type: Normal, reason: Pulling, lastTimestamp: 40m-ago, involvedObject: {kind: Pod, name: serve}}
    Pod/serve:
      conditions: {Ready: False 40m-ago}
      spec: {nodeName: a, restartPolicy: Always}
      status: {phase: Pending, containerStatuses: [{name: main, state: {waiting: {reason: ContainerCreating}}}]}
  variations:
    - name: that does not exist
      finds: [unstarted-pod Pod/serve confirmed]
      objects: {Pod/serve: {status: {containerStatuses: [{name: main, state: {waiting: {reason: ImagePullBackOff}}}]}}}
    - name: or cannot mount a volume
      finds: [unstarted-pod Pod/serve confirmed]
      says: [secret not found]
      objects: {Event/e: {type: Warning, reason: FailedMount, message: secret not found, lastTimestamp: 1m-ago}}
    - name: or is fetching a model
      objects:
        Pod/serve:
          conditions: {Ready: False 2h-ago}
          status: {initContainerStatuses: [{name: fetch, state: {running: {startedAt: 2h-ago}}}]}
    - name: or runs and is not ready
      objects: {Pod/serve: {status: {phase: Running, containerStatuses: [{name: main, state: {running: {}}}]}}}
    - name: or was not restarted after a reboot
      finds: [unstarted-pod Pod/serve suspected]
      objects: {Pod/serve: {status: {phase: Running, containerStatuses: [{name: main, state: {terminated: {reason: Unknown, exitCode: 255}}}]}}}
    - name: or whose volume an older pod has elsewhere
      finds: [unstarted-pod Pod/serve confirmed]
      says: [Pod ml/old uses the volume there, Recreate]
      objects:
        Pod/serve: {spec: {volumes: &data [{persistentVolumeClaim: {claimName: data}}]}}
        Pod/old: {conditions: {Ready: "True"}, spec: {nodeName: b, volumes: *data}, status: {phase: Running}}
        PersistentVolumeClaim/data: {spec: {volumeName: disk, accessModes: [ReadWriteOnce]}}
        VolumeAttachment/csi-1: {spec: {nodeName: b, source: {persistentVolumeName: disk}}, status: {attached: true}}
    - name: and shares a volume with another node
      objects:
        Pod/serve: {spec: {volumes: *data}}
        PersistentVolumeClaim/data: {spec: {volumeName: disk, accessModes: [ReadWriteMany]}}
        VolumeAttachment/csi-1: {spec: {nodeName: b, source: {persistentVolumeName: disk}}, status: {attached: true}}

- name: a volume that cannot be attached
  finds: [failed-attachment VolumeAttachment/csi-1 confirmed]
  objects:
    VolumeAttachment/csi-1: {created: 9h-ago, status: {attachError: {message: wrong zone}}}
