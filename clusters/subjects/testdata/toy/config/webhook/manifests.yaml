apiVersion: v1
kind: Service
metadata: {name: webhooks}
spec:
  selector: {app: toy}
  ports: [{port: 443, targetPort: webhook-server}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: validation}
webhooks:
  - name: vlimitrange.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {caBundle: Cg==, service: {name: webhooks, namespace: default, path: /validate}}
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [limitranges]}]
