apiVersion: v2
name: podfit
description: A shared, read-only dashboard that says why pods do not schedule and what to change.
type: application
version: 0.1.0
appVersion: "0.1.0"
