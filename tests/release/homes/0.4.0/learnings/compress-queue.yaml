version: 1
groups:
- ids:
  - cache
  - docker
  queued_at: '2026-12-24T20:18:39.358517+00:00'
  status: pending
