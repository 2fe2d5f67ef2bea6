apiVersion: v2
name: common
description: The template helpers that addonctl's charts share.
type: library
version: 1.0.0
