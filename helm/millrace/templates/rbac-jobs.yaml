{{- $kind := empty .Values.watchNamespace | ternary "ClusterRole" "Role" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ include "millrace.qualifiedName" . }}
  {{- with .Values.watchNamespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "millrace.labels" . | nindent 4 }}
rules:
  # patch is for the finalizer.
  - apiGroups: [millrace.dev]
    resources: [streamingjobs]
    verbs: [get, list, watch, patch]
  - apiGroups: [millrace.dev]
    resources: [streamingjobs/status]
    verbs: [update]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [pods, configmaps]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, delete]
  # list finds out why a pod could not be created or started.
  - apiGroups: [""]
    resources: [events]
    verbs: [list, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ include "millrace.qualifiedName" . }}
  {{- with .Values.watchNamespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "millrace.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ include "millrace.qualifiedName" . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "millrace.name" . }}
    namespace: {{ .Release.Namespace | quote }}
