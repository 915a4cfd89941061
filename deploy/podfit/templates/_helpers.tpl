{{- define "podfit.name" -}}
{{- ternary .Release.Name (printf "%s-podfit" .Release.Name) (contains "podfit" .Release.Name) | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "podfit.selector" -}}
app.kubernetes.io/name: podfit
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "podfit.labels" -}}
{{ include "podfit.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{- define "podfit.metadata" -}}
name: {{ include "podfit.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "podfit.labels" . | nindent 2 }}
{{- end -}}

{{- define "podfit.secretName" -}}
{{- .Values.auth.existingSecret | default (include "podfit.name" .) -}}
{{- end -}}
