{{- if and (eq .Values.auth.mode "token") (not .Values.auth.existingSecret) }}
{{- $earlier := lookup "v1" "Secret" .Release.Namespace (include "podfit.name" .) }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "podfit.metadata" . | nindent 2 }}
data:
  token: {{ dig "data" "token" (randAlphaNum 40 | b64enc) $earlier | quote }}
{{- end }}
