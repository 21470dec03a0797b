version: 1
groups:
- ids:
  - cache
  - docker
  queued_at: '2026-12-24T20:33:40.336009+00:00'
  status: pending
