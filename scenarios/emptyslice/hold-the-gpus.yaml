version: 1
name: hold-the-gpus
description: >-
  The driver binds its GPUs only after the plugin has asked how many there are
  and been told none.
matchers:
  bind: {client: driver, verb: act, name: bind}
  told-none: {client: nvidia-dra, verb: act, name: counts-no-gpus}
steps:
  - await: told-none
    timeout: 3m
  - hold: bind
    timeout: 10m # driver-delay comes first
  # A plugin that merely counts twice while it starts must not pass for one that retries.
  - wait: 2s
  - release: bind
witness: [told-none]
fatal: told-none
