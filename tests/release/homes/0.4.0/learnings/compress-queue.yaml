version: 1
groups:
- ids:
  - cache
  - docker
  queued_at: '2026-12-24T22:32:57.370399+00:00'
  status: pending
