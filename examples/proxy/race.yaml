version: 1
name: lost-answer
description: The controller's claim commits, but it never hears so.
matchers:
  claim: {client: controller, verb: update, resource: configmaps}
steps:
  - loseResponse: claim
