{{- with .Values.networkPolicy.from }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "podfit.metadata" $ | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "podfit.selector" $ | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from: {{ toJson . }}
{{- end }}
