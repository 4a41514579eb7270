{{/* The name of the release's namespaced objects. Helm allows a release 53 characters, so it fits a label. */}}
{{- define "millrace.name" -}}
{{- if contains "millrace" .Release.Name }}{{ .Release.Name }}{{ else }}{{ .Release.Name }}-millrace{{ end }}
{{- end }}

{{/* The name of objects outside the release's namespace, where releases of one name could meet. */}}
{{- define "millrace.qualifiedName" -}}
{{ include "millrace.name" . }}.{{ .Release.Namespace }}
{{- end }}

{{- define "millrace.selector" -}}
app.kubernetes.io/name: millrace
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: operator
{{- end }}

{{- define "millrace.labels" -}}
{{ include "millrace.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes the root context and the program: operator or worker. */}}
{{- define "millrace.image" -}}
{{- $root := first . -}}
{{ $root.Values.image.registry }}/millrace-{{ last . }}:{{ $root.Values.image.tag | default $root.Chart.AppVersion }}
{{- end }}

{{/* The defaults as JSON. Job pods pull from the operator's registry, so they get its Secrets unless the defaults name some. */}}
{{- define "millrace.defaults" -}}
{{- $defaults := deepCopy (.Values.defaults | default dict) }}
{{- $secrets := list }}
{{- range .Values.image.pullSecrets }}
{{- $secrets = append $secrets (dict "name" .) }}
{{- end }}
{{- $pod := $defaults.pod | default dict }}
{{- if and $secrets (not (hasKey $pod "imagePullSecrets")) }}
{{- $_ := set $defaults "pod" (set $pod "imagePullSecrets" $secrets) }}
{{- end }}
{{- toJson $defaults }}
{{- end }}
