apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: listed
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
    data:
      upgrade: {{ .Release.IsUpgrade | quote }}
      revision: {{ .Release.Revision | quote }}
      service: {{ .Release.Service }}
      kubernetes: {{ .Capabilities.KubeVersion.Version }}
      autoscaling: {{ .Capabilities.APIVersions.Has "autoscaling/v2/HorizontalPodAutoscaler" | quote }}
      cluster: {{ (lookup "v1" "Namespace" "" "kube-system").metadata.uid }}
      tag: {{ toJson .Values.tag | quote }}
