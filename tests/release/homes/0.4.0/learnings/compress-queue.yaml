version: 1
groups:
- ids:
  - cache
  - docker
  queued_at: '2026-12-24T19:42:47.317670+00:00'
  status: pending
