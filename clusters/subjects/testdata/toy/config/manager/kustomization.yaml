resources: [manager.yaml]
configMapGenerator:
  - name: config
    literals: [toy.conf=from-the-configmap]
