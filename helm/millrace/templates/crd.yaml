{{- /* Not in crds/, which Helm never upgrades. Kept on uninstall, because deleting a CRD deletes every job. */}}
{{- if .Values.crd.install }}
{{- $crd := .Files.Get "files/streamingjobs.yaml" | fromYaml }}
{{- $_ := set $crd.metadata "annotations" (dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Prune=false,Delete=false") }}
{{- toYaml $crd }}
{{- end }}
