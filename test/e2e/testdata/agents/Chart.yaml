apiVersion: v2
name: agents
version: 1.0.0
