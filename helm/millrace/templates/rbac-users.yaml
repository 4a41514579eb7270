{{- /* Kubernetes' own view, edit and admin roles take these in. Whoever may edit can already create pods. */}}
{{- if .Values.crd.install }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "millrace.qualifiedName" . }}.view
  labels: {{- include "millrace.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [millrace.dev]
    resources: [streamingjobs, streamingjobs/status, streamingjobs/scale]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "millrace.qualifiedName" . }}.edit
  labels: {{- include "millrace.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [millrace.dev]
    resources: [streamingjobs, streamingjobs/scale]
    verbs: [create, update, patch, delete, deletecollection]
{{- end }}
