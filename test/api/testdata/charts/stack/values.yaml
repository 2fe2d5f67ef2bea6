global:
  team: platform
extra:
  enabled: false
tag: latest
replicas: 1
