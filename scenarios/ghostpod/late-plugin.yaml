version: 1
name: late-plugin
description: >-
  After the reboot, the device plugin registers only once the kubelet has gone
  through its pods, as it must if the plugin is itself a pod.
timeout: 3m
matchers:
  reboot: {client: machine, verb: act, name: reboot}
  register: {client: device-plugin, verb: act, name: register, after: reboot}
  # One loop of the kubelet admits the whole first list of pods, and only then
  # learns that a container has started. So by now it has judged every pod.
  agent-restarted:
    client: kubelet
    verb: patch
    resource: pods
    subresource: status
    name: agent-*
    status: 200
    after: reboot
    when: response.status.containerStatuses.exists(c, c.restartCount > 0 && has(c.state.running))
  rejected:
    client: kubelet
    verb: patch
    resource: pods
    subresource: status
    when: object.status.reason == "UnexpectedAdmissionError"
steps:
  - hold: register
  - await: agent-restarted
  - release: register
witness: [agent-restarted, register]
fatal: rejected
