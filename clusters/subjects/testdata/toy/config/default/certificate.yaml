apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: serving-cert}
spec: {secretName: webhook-server-cert, dnsNames: [SERVICE_NAME]}
