version: 1
name: failed-write
description: Creating the receipt fails once.
matchers:
  receipt: {client: shop, verb: create, resource: configmaps}
steps:
  - fail: receipt
fatal: receipt
