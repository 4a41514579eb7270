apiVersion: v2
name: millrace
description: A Kubernetes operator, with its own engine, for exactly-once streaming SQL.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.29.0-0"
keywords: [kafka, streaming, sql, operator]
