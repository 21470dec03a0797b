version: 1
groups:
- ids:
  - cache
  - docker
  queued_at: '2026-12-24T20:54:25.037224+00:00'
  status: pending
