version: 1
groups:
- ids:
  - cache
  - docker
  queued_at: '2026-12-24T23:40:31.732825+00:00'
  status: pending
