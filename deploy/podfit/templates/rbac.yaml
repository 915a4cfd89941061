{{- $name := printf "%s-%s" (include "podfit.name" .) .Release.Namespace }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "podfit.metadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "podfit.labels" . | nindent 4 }}
rules:
  {{- range $group, $resources := .Files.Get "listed-resources.yaml" | fromYaml }}
  - { apiGroups: [{{ $group | quote }}], resources: {{ toJson $resources }}, verbs: [list, watch] }
  {{- end }}
  - { apiGroups: [""], resources: [configmaps], resourceNames: [cluster-autoscaler-status], verbs: [list, watch] }
  - { apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get] }
  {{- range .Values.rbac.owners }}
  - { apiGroups: {{ toJson .apiGroups }}, resources: {{ toJson .resources }}, verbs: [get, list, watch] }
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "podfit.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }} }
subjects:
  - { kind: ServiceAccount, name: {{ include "podfit.name" . }}, namespace: {{ .Release.Namespace | quote }} }
