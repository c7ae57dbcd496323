apiVersion: v1
kind: Namespace
metadata:
  name: dagmine
  labels:
    pod-security.kubernetes.io/enforce: restricted
