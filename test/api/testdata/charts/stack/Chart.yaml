apiVersion: v2
name: stack
description: What real charts do when they render, in one small chart.
version: 1.0.0
kubeVersion: ">=1.25.0-0"
dependencies:
  - {name: store, version: 1.0.0}
  - {name: extra, version: 1.0.0, condition: extra.enabled}
