apiVersion: v2
name: unwedge
description: Finds, reports and safely repairs objects that known Kubernetes bugs have left stuck
type: application
version: 0.1.0
appVersion: 0.1.0
home: https://github.com/wedge-k8s/wedge
