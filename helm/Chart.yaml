apiVersion: v2
name: steward
description: A governed data analyst for Slack and Teams
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.27.0-0"
