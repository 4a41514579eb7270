apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ include "millrace.name" . }}-lease
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "millrace.labels" . | nindent 4 }}
rules:
  # RBAC cannot limit create to a name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ include "millrace.name" . }}]
    verbs: [get, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ include "millrace.name" . }}-lease
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "millrace.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "millrace.name" . }}-lease
subjects:
  - kind: ServiceAccount
    name: {{ include "millrace.name" . }}
    namespace: {{ .Release.Namespace | quote }}
