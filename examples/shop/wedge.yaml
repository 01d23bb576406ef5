version: 1
name: lost-receipt
summary: an order is claimed and never gets its receipt
victim: the receipt

subjects:
  - {name: shop, unfixed: ./shop}

observe:
  order: {kind: ConfigMap, name: order}
  receipt: {kind: ConfigMap, name: order-receipt}

workload:
  - create:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: order}
      data: {state: new}

oracle:
  through: {says: the order has its receipt, when: receipt != null}
  stuck:
    says: the order is claimed, and has no receipt
    when: order.data.state == "claimed" && receipt == null
  settle: 2s
  whyFinal: the controller retries within milliseconds, and then skips the claimed order

schedules:
  - name: failed-write
    description: Creating the receipt fails once.
    matchers:
      receipt: {client: shop, verb: create, resource: configmaps}
      tried-again: {client: shop, verb: create, resource: configmaps, status: 201, after: receipt}
    steps:
      - fail: receipt
    witness: [tried-again]
    fatal: receipt

mitigation:
  description: finish claimed orders
  args: [--finish-claimed]
