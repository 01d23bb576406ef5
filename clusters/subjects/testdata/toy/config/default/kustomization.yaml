namespace: toy-system
namePrefix: toy-
resources: [../manager, ../webhook, certificate.yaml]
replacements:
  - source: {kind: Service, name: webhooks, fieldPath: metadata.name}
    targets:
      - select: {kind: Certificate}
        fieldPaths: [spec.dnsNames.0]
