apiVersion: v2
name: manager
description: The addonctl manager, which keeps add-ons working.
version: 1.0.0
kubeVersion: ">=1.29.0-0"
