apiVersion: store.test/v1
kind: Shelf
metadata:
  name: default
spec:
  team: {{ .Values.global.team }}
